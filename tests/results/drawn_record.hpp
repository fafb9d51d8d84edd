#pragma once

#include <fmt/format.h>

#include <numeric>
#include <string>
#include <vector>

#include "results/model/record.hpp"

// Made-up records, for what renders them.
namespace supercall::testing {

inline Cell drawn_cell(const std::string& executable, std::optional<int> depth, double ns) {
  Cell cell{.depth = depth, .executable = executable};
  for (int round = 0; round < kMinProcesses; ++round) {
    const double scatter = 1 + (0.002 * ((round * std::ssize(executable)) % 7 > 3 ? 1 : -1));
    cell.samples.push_back({.round = round,
                            .calls = 1000,
                            .empty_ns = {2000},
                            .call_ns = {2000 + static_cast<std::int64_t>(1000 * ns * scatter)}});
  }
  return cell;
}

inline std::vector<int> depths_below(std::size_t count) {
  std::vector<int> depths(count);
  std::iota(depths.begin(), depths.end(), 0);
  return depths;
}

// The first name is the baseline. The one at place p costs (p + 1) * 10 * (depth + 1) ns.
inline Record drawn_record(const std::vector<std::string>& names, const std::vector<int>& depths,
                           int shapes = 1) {
  Record record;
  record.command = {"supercall", "run"};
  record.seed = 42;
  record.precision = 0.02;
  for (const std::string& name : names) {
    record.executables.push_back({.name = name,
                                  .build = name,
                                  .mode = kNoJit,
                                  .description = "ruby of " + name,
                                  .baseline = name == names.front() ? "" : names.front()});
  }
  for (int shape = 0; shape < shapes; ++shape) {
    Benchmark benchmark{fmt::format("shape{}", shape), "a chain", "def foo = super\n"};
    for (const int depth : depths) {
      double ns = 0;
      for (const std::string& name : names) {
        ns += 10 * (depth + 1);
        benchmark.cells.push_back(drawn_cell(name, depth, ns));
      }
    }
    record.benchmarks.push_back(std::move(benchmark));
  }
  return record;
}

// At depth 0 "b" is too fast, at 1 it failed, at 2 it is unsupported and at 3 not compiled.
inline Record record_of_every_status() {
  Record record = drawn_record({"a", "b"}, depths_below(7));
  std::vector<Cell>& cells = record.benchmarks.front().cells;
  cells[1] = drawn_cell("b", 0, 0.1);
  cells[3].failure = "it crashed";
  cells[5].unsupported = "needs Ruby 9";
  for (Sample& sample : cells[7].samples) sample.not_compiled = true;
  return record;
}

}  // namespace supercall::testing
