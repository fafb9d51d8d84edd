#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "results/stats/analysis.hpp"
#include "results/table/document.hpp"

namespace supercall {

// A row under its label: a depth, or a job's name.
struct LabelledRow {
  std::string label;
  const Row* row = nullptr;
  // The benchmark that it is compared with, or empty.
  std::string versus;
};

// What shares a set of tables: one shape's depths, or all of the users' jobs.
struct Section {
  std::string title;
  // The heading of the labels.
  Column key;
  std::vector<LabelledRow> rows;
  // The place of the shape in the record; empty for jobs.
  std::optional<std::size_t> shape;

  // A table with just the labels.
  [[nodiscard]] Table table(std::string table_title) const;
};

// Leaves out those in which everything failed.
std::vector<Section> sections(const Analysis& analysis);

// Speeds and ratios, then the fit, perf events and JIT counters where there are any.
std::vector<Table> section_tables(const Analysis& analysis, const Section& section);

// A chain as short as real programs have, if one was measured: the first depth past 0.
const Row& shallow_row(const std::vector<Row>& rows);

}  // namespace supercall
