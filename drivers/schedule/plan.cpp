#include "drivers/schedule/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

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
  if (workload.lacking.contains(cell.executable))
    cell.unsupported = "its script makes no such report on this Ruby";
  return cell;
}

bool has_context(const Job& job, const Context& context) {
  return context.name.empty() ? job.contexts.empty() : job.has(context);
}

// Where a workload is compared with another, no group of it spans two of the other's.
std::vector<std::vector<int>> depth_groups(const Workload& workload, const Workload* rival,
                                           const std::vector<int>& depths) {
  if (rival == nullptr) return group_depths(workload, depths);
  std::vector<std::vector<int>> all;
  for (const std::vector<int>& theirs : group_depths(*rival, depths))
    std::ranges::move(group_depths(workload, theirs), std::back_inserter(all));
  return all;
}

void link_rivals(std::vector<Group>& groups) {
  std::map<std::pair<std::string_view, int>, std::size_t> places;
  for (std::size_t at = 0; at < groups.size(); ++at) {
    for (const int depth : groups[at].depths) places[{groups[at].workload->name, depth}] = at;
  }
  for (Group& group : groups) {
    if (!group.workload->versus.empty())
      group.rival = places.at({group.workload->versus, group.depths.front()});
  }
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
    benchmark.versus = workload.versus;
    const Workload* rival =
        workload.versus.empty()
            ? nullptr
            : &*std::ranges::find(plan.workloads, workload.versus, &Workload::name);
    for (std::vector<int>& depths : depth_groups(workload, rival, plan.depths)) {
      Group& group = groups.emplace_back(Group{&workload, &benchmark, std::move(depths)});
      for (const int depth : group.depths) {
        std::vector<Cell*>& row = group.cells.emplace_back();
        for (const Runtime& runtime : lineup.runtimes) {
          row.push_back(
              has_context(workload.job, runtime.context)
                  ? &benchmark.cells.emplace_back(empty_cell(workload, depth, runtime))
                  : &group.gaps.emplace_back(Cell{.executable = runtime.executable.name,
                                                  .unsupported = "another file's context"}));
        }
      }
    }
  }
  link_rivals(groups);
  return groups;
}

}  // namespace supercall
