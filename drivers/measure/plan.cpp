#include "drivers/measure/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace supercall {
namespace {

using namespace std::chrono_literals;

// Executables that are further apart than this allows differ in more than the script's state.
constexpr double kLongestAlignedNs = 400e6;

bool has_cells(const Workload& workload, const Runtime& runtime) {
  return !workload.is_job() || runtime.executable.mode != kNative;
}

Cell empty_cell(const Workload& workload, int depth, const Runtime& runtime) {
  Cell cell{.executable = runtime.executable.name, .failure = runtime.failure};
  if (!workload.is_job()) cell.depth = depth;
  if (cell.failure.empty() && runtime.executable.mode != kNative &&
      !version_at_least(runtime.version, workload.needs_ruby())) {
    cell.unsupported =
        fmt::format("it needs Ruby {}, not {}", workload.needs_ruby(), runtime.version);
  }
  return cell;
}

}  // namespace

bool align_calls(std::span<Slot> slots) {
  Calibration most;
  for (const Slot& slot : slots) {
    if (!slot.runnable()) continue;
    most.turn_ns = std::max(most.turn_ns, slot.calibration.turn_ns);
    most.calls = std::max(most.calls, slot.calibration.calls);
    most.early_calls = std::max(most.early_calls, slot.calibration.early_calls);
    most.collects |= slot.calibration.collects;
  }
  const auto affordable = [&](std::int64_t calls) {
    return static_cast<double>(calls) * most.turn_ns <= kLongestAlignedNs;
  };
  const bool aligns = most.collects && most.calls > 1 && affordable(most.calls);
  for (Slot& slot : slots) {
    if (affordable(most.early_calls)) slot.calibration.early_calls = most.early_calls;
    if (!aligns || !slot.runnable()) continue;
    slot.calibration.calls = most.calls;
    slot.calibration.collects = true;
    slot.cell->samples.clear();
  }
  return aligns;
}

std::vector<Batch> lay_out(const Plan& plan, const Lineup& lineup, Record& record) {
  record.notes = lineup.notes;
  for (const Runtime& runtime : lineup.runtimes) record.executables.push_back(runtime.executable);
  std::vector<Batch> all;
  for (const Workload& workload : plan.workloads) {
    Benchmark& benchmark = record.benchmarks.emplace_back(
        Benchmark{workload.name, std::string(workload.is_job() ? "" : workload.shape->description),
                  sample_source(workload), !plan.gc_on});
    // Slots point at the cells, which therefore must not move.
    benchmark.cells.reserve((workload.is_job() ? 1 : plan.depths.size()) * lineup.runtimes.size());
    for (std::vector<int>& depths : batches(workload, plan.depths)) {
      Batch& batch = all.emplace_back(Batch{&workload, std::move(depths)});
      for (const int depth : batch.depths) {
        std::vector<Slot>& slots = batch.slots.emplace_back();
        for (const Runtime& runtime : lineup.runtimes) {
          slots.push_back({has_cells(workload, runtime)
                               ? &benchmark.cells.emplace_back(empty_cell(workload, depth, runtime))
                               : nullptr});
        }
      }
    }
  }
  return all;
}

Clock::duration time_limit(const Plan& plan, const Record& record) {
  if (plan.max_time) return *plan.max_time;
  Clock::duration limit{};
  for (const Benchmark& benchmark : record.benchmarks) {
    for (const Cell& cell : benchmark.cells)
      limit += cell.depth ? 65ms + (*cell.depth * 100us) : 3s;
  }
  return std::max<Clock::duration>(limit, 30s);
}

}  // namespace supercall
