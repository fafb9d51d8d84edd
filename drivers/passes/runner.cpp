#include "drivers/passes/runner.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/measure/warm_up.hpp"

namespace supercall {
namespace {

bool can_look_at(const Cell& cell) { return is_runnable(cell) && !cell.recipes.empty(); }

// One process that a pass is to see.
struct Visit {
  const Group* group = nullptr;
  double phase = 0;
};

std::vector<Visit> visits_on(std::size_t executable, const Pass& pass, const TimedRun& timed) {
  std::vector<Visit> visits;
  for (const Group& group : timed.groups) {
    const auto row = std::ranges::find_if(group.cells, [&](const std::vector<Cell*>& cells) {
      return can_look_at(*cells[executable]);
    });
    if (row == group.cells.end()) continue;
    const int count = (*row)[executable]->expensive_start ? 1 : pass.terms.processes;
    for (int nth = 0; nth < count; ++nth) visits.push_back({&group, (nth + 0.5) / count});
  }
  return visits;
}

void require_success(std::span<const Process> processes) {
  for (const Process& process : processes) {
    for (const Loop& loop : process.loops) {
      if (!process.failure_of(loop).empty()) throw MeasureError(process.failure_of(loop));
    }
  }
}

void look_at(std::span<const Visit> visits, std::size_t executable, Pass& pass,
             const TimedRun& timed) {
  Runtime& runtime = timed.lineup.runtimes[executable];
  const std::vector<Worker*> workers = pass.workers(runtime, visits.size());
  if (workers.empty()) return;
  std::vector<Process> processes;
  for (const Visit& visit : visits) {
    processes.emplace_back(*visit.group, executable, runtime, *workers[processes.size()],
                           [](std::size_t, const Cell& cell) { return can_look_at(cell); });
  }
  Process::start(processes);
  for (std::size_t at = 0; at < visits.size(); ++at)
    replay(processes[at], visits[at].phase, timed.budget.warm_up, !pass.terms.spoils_proof);
  Process::await(processes);
  require_success(processes);
  for (const Process& process : processes) {
    for (const Loop& loop : process.loops) {
      Cell& cell = process.cell_of(loop);
      if (process.has_jit() && !pass.terms.spoils_proof && !loop.compiled && !loop.recipe.once &&
          !cell.recipes.back().never_compiles)
        add_note(cell.notes,
                 fmt::format("{} saw a process whose loop was not compiled", pass.terms.name));
    }
  }
  pass.look(processes);
  finish(processes, false);
  pass.done();
}

}  // namespace

std::vector<Worker*> Pass::workers(Runtime& runtime, std::size_t count) {
  std::vector<Worker*> all;
  while (all.size() < count) all.push_back(&runtime.worker(all.size()));
  return all;
}

void run_pass(Pass& pass, const TimedRun& timed) {
  for (std::size_t executable = 0; executable < timed.lineup.runtimes.size(); ++executable) {
    const std::vector<Visit> visits = visits_on(executable, pass, timed);
    for (std::span rest(visits); !rest.empty();) {
      const Workload& workload = *rest.front().group->workload;
      const std::size_t most = workload.runs_side_by_side() ? pass.terms.together : 1;
      std::size_t count = 1;
      while (count < std::min(most, rest.size()) && rest[count].group->workload == &workload)
        ++count;
      try {
        look_at(rest.first(count), executable, pass, timed);
      } catch (const MeasureError& error) {
        add_note(timed.record.errors,
                 fmt::format("{} failed on {}: {}: {}", pass.terms.name, workload.name,
                             timed.lineup.runtimes[executable].executable.name, error.what()));
      }
      rest = rest.subspan(count);
    }
  }
}

}  // namespace supercall
