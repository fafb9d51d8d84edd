#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "results/model/baselines.hpp"
#include "results/model/record.hpp"
#include "results/stats/comparison.hpp"
#include "results/stats/gate.hpp"

// From a record to its estimates. They point into the record, which must outlive them.
namespace supercall {

// One depth of one benchmark.
struct Row {
  std::optional<int> depth;
  // By executable; empty where a merged record has no such cell.
  std::vector<std::optional<Cost>> costs;
  // By pairing.
  std::vector<Comparison> comparisons;
  std::vector<Gate> gates;
  // By executable, its speed over that of the benchmark that it is compared with; or empty.
  std::vector<Comparison> versus;
};

class Analyser {
 public:
  explicit Analyser(const Record& record);

  [[nodiscard]] const std::vector<Pairing>& pairings() const { return pairings_; }
  // The place among the pairings of an executable's own baseline.
  [[nodiscard]] std::optional<std::size_t> primary_pairing(std::size_t executable) const;

  // From the cells of one depth of one benchmark.
  [[nodiscard]] Row row(std::span<const Cell* const> cells) const;
  // In ascending order of depth.
  [[nodiscard]] std::vector<Row> rows(const Benchmark& benchmark) const;
  // Compares a row with the same depth of another benchmark. Those ratios then count towards which
  // cells of the two are precise.
  void set_against(Row& row, Row& rival) const;

 private:
  [[nodiscard]] bool has_ratio(const Row& row, std::size_t executable) const;
  [[nodiscard]] std::size_t gate_processes(std::size_t executable) const;
  [[nodiscard]] bool is_precise(const Row& row, std::size_t executable, const Cost& cost) const;

  const Record* record_;
  std::map<std::string, std::size_t> places_;
  std::vector<Pairing> pairings_;
  std::size_t gated_cells_ = 0;
};

struct Analysis : Analyser {
  explicit Analysis(const Record& analysed);

  const Record* record;
  // The rows of each benchmark.
  std::vector<std::vector<Row>> benchmarks;
  // What --fail-if-slower makes of the whole.
  Gate gate = Gate::exempt;
};

// Calls `visit(benchmark, row)`.
void for_each_row(const Analysis& analysis, auto visit) {
  for (std::size_t at = 0; at < analysis.benchmarks.size(); ++at) {
    for (const Row& row : analysis.benchmarks[at]) visit(analysis.record->benchmarks[at], row);
  }
}

}  // namespace supercall
