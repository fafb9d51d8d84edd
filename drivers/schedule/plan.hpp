#pragma once

#include <cstdint>
#include <list>
#include <optional>
#include <vector>

#include "drivers/runtime/lineup.hpp"
#include "generators/workload.hpp"
#include "results/model/record.hpp"

namespace supercall {

// What to measure.
struct Plan {
  std::vector<Workload> workloads;
  // Ascending.
  std::vector<int> depths;
  bool gc_off = false;
  std::uint64_t seed = 0;
  // Empty for a limit that grows with the work.
  std::optional<Clock::duration> max_time;
};

// The depths of one workload that share processes.
struct Group {
  const Workload* workload = nullptr;
  Benchmark* benchmark = nullptr;
  // Ascending.
  std::vector<int> depths;
  // By depth, then by executable.
  std::vector<std::vector<Cell*>> cells;
  // The place of the group that has these depths of the workload that this one is compared with.
  std::optional<std::size_t> rival;
  // Stand-ins for the cells that the record does not have, since the job lacks that context.
  std::list<Cell> gaps;
};

// Gives the record its executables and its empty cells, and groups those. The groups point into the
// plan and the record.
std::vector<Group> lay_out(const Plan& plan, const Lineup& lineup, Record& record);

// Whether nothing is known against measuring it.
inline bool is_runnable(const Cell& cell) {
  return cell.failure.empty() && cell.unsupported.empty();
}

}  // namespace supercall
