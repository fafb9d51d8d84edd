#include "drivers/schedule/plan.hpp"

#include <fmt/format.h>

#include "drivers/calibrate/choices.hpp"

namespace supercall {
namespace {

Cell empty_cell(const Workload& workload, int depth, const Runtime& runtime) {
  Cell cell{.executable = runtime.executable.name, .failure = runtime.failure};
  if (!workload.is_job()) cell.depth = depth;
  if (cell.failure.empty() && !runtime.version.empty() &&
      !version_at_least(runtime.version, workload.needs_ruby())) {
    cell.unsupported =
        fmt::format("it needs Ruby {}, not {}", workload.needs_ruby(), runtime.version);
  }
  return cell;
}

}  // namespace

std::vector<Group> lay_out(const Plan& plan, const Lineup& lineup, Record& record) {
  record.notes = lineup.notes;
  for (const Runtime& runtime : lineup.runtimes) {
    Executable& executable = record.executables.emplace_back(runtime.executable);
    if (!record.fail_if_slower) continue;
    executable.gate_processes = runtime.runs_a_compiler() ? kMostCompilerProcesses : kGateProcesses;
  }

  // Groups point at the benchmarks and their cells, which therefore must not move.
  record.benchmarks.reserve(plan.workloads.size());
  std::vector<Group> groups;
  for (const Workload& workload : plan.workloads) {
    Benchmark& benchmark = record.benchmarks.emplace_back(
        Benchmark{workload.name, std::string(workload.is_job() ? "" : workload.shape->description),
                  sample_source(workload), plan.gc_off});
    benchmark.cells.reserve((workload.is_job() ? 1 : plan.depths.size()) * lineup.runtimes.size());
    for (std::vector<int>& depths : group_depths(workload, plan.depths)) {
      Group& group = groups.emplace_back(Group{&workload, &benchmark, std::move(depths)});
      for (const int depth : group.depths) {
        std::vector<Cell*>& row = group.cells.emplace_back();
        for (const Runtime& runtime : lineup.runtimes)
          row.push_back(&benchmark.cells.emplace_back(empty_cell(workload, depth, runtime)));
      }
    }
  }
  return groups;
}

}  // namespace supercall
