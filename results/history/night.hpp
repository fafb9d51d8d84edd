#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "results/history/steps.hpp"
#include "results/stats/cost.hpp"

// What a history keeps of one record: a few numbers a cell, and none of its samples.
namespace supercall {

struct Figure {
  std::size_t benchmark = 0;
  std::optional<int> depth;
  std::size_t executable = 0;
  Status status = Status::failed;
  std::optional<double> ns;
  // Its speed over its reference's.
  std::optional<double> ratio;
  std::optional<double> instructions;
  // Its cost over its reference's, or its own cost where its executable has none.
  std::optional<Observation> cost;
  // A side of that is at or near what can be resolved.
  bool coarse = false;
  // Whether the two sides of that were measured in pairs.
  bool paired = false;
  double pace_ns = 0;
  // Equal where the same code was measured: the benchmark's, and what its reference required.
  std::size_t code = 0;
};

struct Night {
  std::string file;
  std::string id;
  std::string started;
  // The same in days since 1970.
  double day = 0;
  std::vector<Executable> executables;
  // For each, what it is held against: the end of its chain of baselines, mode by mode where the
  // gate would. That is the fixed build, if there is one.
  std::vector<std::optional<std::size_t>> references;
  std::vector<std::string> benchmarks;
  std::vector<Figure> figures;
  // The ids of the other runs that were merged into it.
  std::vector<std::string> merged;

  // "2027-01-04", in UTC.
  [[nodiscard]] std::string date() const { return started.substr(0, started.find('T')); }
};

// `baseline` is --baseline. Throws InputError if the record has no date, or no such baseline.
Night night_of(Record record, const std::string& file, const std::string& baseline = "");

}  // namespace supercall
