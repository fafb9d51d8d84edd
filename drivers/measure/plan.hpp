#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "drivers/measure/warmup.hpp"
#include "drivers/runtime/lineup.hpp"
#include "generators/workload.hpp"
#include "results/model/record.hpp"

namespace supercall {

// What to measure.
struct Plan {
  std::vector<Workload> workloads;
  // Ascending.
  std::vector<int> depths;
  bool gc_on = true;
  std::uint64_t seed = 0;
  // Empty for a limit that grows with the work.
  std::optional<Clock::duration> max_time;
};

// One cell, and what has been learnt about measuring it.
struct Slot {
  Cell* cell = nullptr;
  Calibration calibration;
  bool proven = false;

  [[nodiscard]] bool runnable() const {
    return cell != nullptr && cell->failure.empty() && cell->unsupported.empty();
  }
};

// Gives the executables of a job that has long slices the same calls to make, the most that any
// needs, so that a script which keeps what it makes is timed in the same state on each. The
// processes that calibrated it made other calls, so their samples go. Returns whether it did.
bool align_calls(std::span<Slot> slots);

// The depths of one workload that share processes.
struct Batch {
  const Workload* workload = nullptr;
  // Ascending.
  std::vector<int> depths;
  // By depth, then by executable.
  std::vector<std::vector<Slot>> slots;
};

// Gives the record its executables and its empty cells, and groups those into batches. The batches
// point into the plan and the record.
std::vector<Batch> lay_out(const Plan& plan, const Lineup& lineup, Record& record);

Clock::duration time_limit(const Plan& plan, const Record& record);

}  // namespace supercall
