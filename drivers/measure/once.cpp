#include "drivers/measure/once.hpp"

#include <algorithm>

#include "drivers/measure/warm_up.hpp"
#include "drivers/process/host.hpp"

namespace supercall {
namespace {

// It has no pace of the worker's, since one moment's says nothing about so long a call.
Outcome run_call(Process& process, const Rounds& rounds) {
  const std::span just_it(&process, 1);
  const Loop& loop = process.loops.front();
  Cell& cell = process.cell_of(loop);
  Recipe& recipe = cell.recipes.back();
  Outcome outcome{&cell, process.executable};
  Process::start(just_it);
  Process::await(just_it);
  if (process.alive()) recipe.gc_off |= process.worker->hello().gc_off;
  // Otherwise chance would decide whether the garbage of starting up is collected during the call.
  for (const bool hold : {true, false}) process.post(HoldCollector{hold}, 0, nullptr, {});
  const Order order{.turns = recipe.window > 1 ? recipe.window : 0, .calls = recipe.window};
  process.time({order}, recipe.gc_off, [&](const Timings& reply) {
    const Timing& timing = reply.timings.front();
    const std::int64_t ns = std::max<std::int64_t>(1, timing.call_ns - timing.lost_ns);
    recipe.call_ns = static_cast<double>(ns) / static_cast<double>(order.calls);
    outcome.start = process.worker->busy();
    outcome.sample = {.round = rounds.first,
                      .calls = order.calls,
                      .empty_ns = {order.turns > 0 ? timing.empty_ns : 0},
                      .call_ns = {ns},
                      .objects = timing.objects,
                      .collections = timing.collections,
                      .gc_ns = timing.gc_ns};
    if (process.worker->pid()) {
      const auto paces = paces_of(rounds.cpus);
      const auto pace = [](const auto& it) { return it.second.count(); };
      outcome.sample->driver_pace_ns = pace(*std::ranges::min_element(paces, {}, pace));
    }
  });
  identify_libraries(process);
  finish(just_it, false);
  // Its threads and its memory go, before the next one's call.
  if (process.alive()) process.worker->retire();
  outcome.failure = process.failure_of(loop);
  outcome.notes = process.notes;
  if (!outcome.failure.empty()) outcome.sample.reset();
  return outcome;
}

}  // namespace

void time_once(const Group& group, std::int64_t calls, const std::string& reason) {
  for (Cell* cell : group.cells.front()) {
    if (!is_runnable(*cell)) continue;
    cell->recipes = {
        {.window = calls, .gc_off = group.benchmark->gc_off, .alone = true, .once = true}};
    if (!reason.empty()) cell->notes = {reason};
  }
}

bool is_timed_once(const Group& group) {
  return std::ranges::any_of(group.cells.front(),
                             [](const Cell* it) { return is_runnable(*it) && it->timed_once(); });
}

std::vector<Outcome> run_single_calls(const Rounds& rounds, std::span<const Group> groups,
                                      Lineup& lineup, std::mt19937_64& random) {
  std::vector<Process> processes;
  for (const Entry& entry : rounds.entries) {
    std::ranges::move(processes_for(groups[entry.group], lineup, 0, entry.wanted),
                      std::back_inserter(processes));
  }
  std::ranges::shuffle(processes, random);
  std::vector<Outcome> outcomes;
  outcomes.reserve(processes.size());
  for (Process& process : processes) outcomes.push_back(run_call(process, rounds));
  return outcomes;
}

}  // namespace supercall
