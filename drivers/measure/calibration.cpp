#include "drivers/measure/calibration.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/calibrate/choices.hpp"
#include "drivers/calibrate/replay.hpp"
#include "drivers/calibrate/steady.hpp"
#include "drivers/calibrate/witness.hpp"
#include "drivers/measure/once.hpp"
#include "drivers/measure/warm_up.hpp"
#include "drivers/measure/witnesses.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

// Takes one step in each process, side by side.
void in_each(std::vector<Process>& processes, auto step) {
  for (Process& process : processes) step(process);
  Process::await(processes);
}

// The first call can be slow for loading something, so the second is the one that counts. Each loop
// has a request of its own, so that a crash is blamed on the right one.
void glance(Process& process) {
  // So many turns take many ticks of the coarsest clock.
  process.time({{.depth = kInterpretedLoop, .turns = 20 * kProofTurns}}, false,
               [](const Timings& reply) {
                 if (reply.timings.front().empty_ns == 0)
                   throw MeasureError("measured a loop as 0 ns: its clock stands still");
               });
  for (Loop* loop : process.live_loops()) {
    process.time({{loop->depth, 2, 0, 1, 1}}, false, [&process, loop](const Timings& reply) {
      size_warm_up(loop->recipe, static_cast<double>(reply.timings.front().call_ns),
                   process.group->workload->receivers());
      loop->recipe.gc_off |= process.worker->hello().gc_off;
      if (process.group->workload->job.form != Form::counted_report) return;
      add_note(process.notes, "its block has a loop of its own, whose turn is part of the cost");
      // That loop is entered only where there are calls, and must be compiled too.
      loop->recipe.warm_calls = 1;
      loop->recipe.least_window_ns =
          std::min(kLongestWindowNs, kWindowsPerEntry * loop->recipe.call_ns);
    });
  }
}

// In a plain run, a script's rarer paths have been through the interpreter before its loop is
// compiled. YJIT can leave a method ten times slower for good if it is the first to call it. The
// calls grow in few steps, since each one brings the compiling nearer.
void run_cold(Process& process, Loop& loop, double spent_ns) {
  const double left = (kShortestSpanNs - spent_ns) / loop.recipe.call_ns;
  if (!loop.failure.empty() || spent_ns >= kShortestSpanNs / 2 || left < 1) return;
  const Order order{.depth = loop.depth, .calls = std::min(16 * loop.calls, whole(left))};
  process.time({order}, false, [&process, &loop, spent_ns](const Timings& reply) {
    const Timing& timing = reply.timings.front();
    if (!timing.fault.empty()) return;
    const auto ns = static_cast<double>(timing.net_ns());
    loop.recipe.cold_calls = loop.calls;
    loop.recipe.call_ns = std::max(1.0, ns / static_cast<double>(timing.calls));
    run_cold(process, loop, spent_ns + ns);
  });
}

void warm(std::vector<Process>& processes, const Budget& budget) {
  Process::start(processes);
  in_each(processes, [](Process& process) {
    make_room(process);
    glance(process);
  });
  in_each(processes, [](Process& process) {
    if (!process.group->workload->known_steady()) run_cold(process, process.loops.front(), 0);
  });
  in_each(processes, [&](Process& process) { warm_until_compiled(process, budget.warm_up); });
  for (Process& process : processes) {
    for (Loop& loop : process.loops) loop.recipe.warm_repeats = loop.compiled ? loop.warmed : 1;
  }
}

// Times slices of the size that the cost so far suggests, and sizes them again by that.
void try_slices(Process& process) {
  for (Loop* loop : process.live_loops()) {
    const Order slice{.depth = loop->depth, .repeats = 2, .calls = loop->recipe.window};
    process.time({kReadings, slice}, false, [loop, slice](const Timings& reply) {
      if (!loop->failure.empty()) return;
      size_slices(loop->recipe, reply.timings);
      // The worker's own objects are not among these.
      if (reply.timings.back().objects >= slice.all_calls()) loop->allocates = true;
    });
  }
}

void watch_allocation(Process& process, double ns) {
  for (Loop* loop : process.live_loops()) {
    if (!loop->allocates) continue;
    const Watch watch{loop->depth, loop->recipe.window, nanoseconds(ns),
                      nanoseconds(kWindowNs / 4)};
    process.post(watch, ns, loop, [loop](const Watched& watched) {
      loop->failure = watched.windows.back().fault;
      if (!loop->failure.empty()) return;
      if (loop->recipe.heap_bytes == 0) loop->recipe.object_sizes = watched.object_sizes;
      if (!loop->recipe.gc_off) span_collections(loop->recipe, watched.windows);
    });
  }
}

void size_steady_loops(std::vector<Process>& processes) {
  for (Process& process : processes) {
    for (Loop& loop : process.loops) loop.recipe.window = loop.recipe.warm_calls;
  }
  in_each(processes, try_slices);
  in_each(processes, try_slices);
  // First to see what they allocate, and then how often that is collected on the stated heap.
  in_each(processes, [](Process& process) { watch_allocation(process, kShortestSpanNs); });
  in_each(processes, [](Process& process) { make_room(process, 0); });
  in_each(processes, [](Process& process) { watch_allocation(process, 2 * kPieceNs); });
}

// ZJIT interprets the rest of a method after a side exit. Beside a slow call, that does not matter.
void find_exits(Process& process) {
  for (Loop* loop : process.live_loops()) {
    if (!loop->compiled || kSettlingCalls * loop->recipe.call_ns > kWindowNs) continue;
    const std::int64_t lead = loop->recipe.warm_calls;
    // Enough that the empty turns are not lost beside the calls before them.
    const std::int64_t turns =
        std::max(kProofTurns, whole(static_cast<double>(lead) * loop->recipe.call_ns));
    std::vector<Order> orders = readings(kInterpretedLoop, 0, kProofTurns);
    std::ranges::copy(readings(process.group->workload->proof_loop(loop->depth), lead, turns),
                      std::back_inserter(orders));
    process.time(std::move(orders), false, [&process, loop, lead, turns](const Timings& reply) {
      const std::span timings(reply.timings);
      process.interpreted.add(empty_turn_ns(timings.first(kReadings), kProofTurns));
      if (!process.interpreted.rules_out(empty_turn_ns(timings.last(kReadings), turns)))
        loop->recipe.lead = lead;
    });
  }
}

std::vector<std::vector<bool>> lacking_recipes(const Group& group) {
  std::vector<std::vector<bool>> lacking;
  for (const std::vector<Cell*>& row : group.cells) {
    lacking.emplace_back();
    for (const Cell* cell : row)
      lacking.back().push_back(is_runnable(*cell) && cell->recipes.empty());
  }
  return lacking;
}

bool is_too_slow_to_warm(const Process& process) {
  const Loop& loop = process.loops.front();
  return process.group->workload->is_job() && !loop.compiled && loop.recipe.never_compiles &&
         loop.warmed == 0;
}

// A script may use up what its prelude made for loop_count calls, or pile something up. If it fails
// only on some executables, that is their fault and stands.
bool falls_back_to_once(const std::vector<Process>& processes) {
  const Group& group = *processes.front().group;
  const std::int64_t loop_count = group.workload->job.loop_count;
  const auto failed = [](const Process& it) { return !it.loops.front().failure.empty(); };
  if (loop_count > 0 && std::ranges::all_of(processes, failed)) {
    time_once(group, loop_count,
              fmt::format(
                  "each process makes only its loop_count of calls, since a longer loop failed: {}",
                  split(processes.front().loops.front().failure, '\n').front()));
  } else if (std::ranges::any_of(processes, is_too_slow_to_warm)) {
    time_once(group, 1, "a call is too slow to warm up in a third of --max-time");
  }
  return is_timed_once(group);
}

void keep(Process& process) {
  for (const Loop& loop : process.loops) process.cell_of(loop).failure = process.failure_of(loop);
  for (const Loop* loop : process.live_loops()) {
    Cell& cell = process.cell_of(*loop);
    const Recipe& recipe = cell.recipes.emplace_back(loop->recipe);
    for (const std::string& note : process.notes) add_note(cell.notes, note);
    if (recipe.lead > 0)
      add_note(cell.notes, "the loop leaves compiled code at the call and goes on interpreted");
    if (recipe.never_compiles && loop->warmed == 0)
      add_note(cell.notes, "too slow to warm up in a third of --max-time; raise that");
    if (!recipe.object_sizes.empty() && recipe.heap_bytes == 0)
      add_note(cell.notes, "its heap is as its RUBY_GC_* variables make it");
    if (recipe.gc_off && !process.group->benchmark->gc_off)
      add_note(cell.notes, "it switches the collector off, so it is measured as with --gc off");
  }
}

}  // namespace

void calibrate(const Group& group, Lineup& lineup, const Budget& budget, std::size_t attempt) {
  Needs needs(lineup.runtimes.size());
  // A loop that ends its process takes the others with it, and they get another.
  for (;;) {
    std::vector<Process> processes = processes_for(group, lineup, 0, lacking_recipes(group));
    if (processes.empty()) break;
    for (Process& process : processes) {
      for (Loop& loop : process.loops) {
        loop.recipe = {.object_sizes = needs.object_sizes[process.executable],
                       .gc_off = group.benchmark->gc_off,
                       .alone = needs.alone};
      }
    }
    warm(processes, budget);
    if (group.workload->known_steady()) {
      size_steady_loops(processes);
    } else if (!hear_witnesses(processes, needs, budget, attempt)) {
      finish(processes, false);
      continue;
    }
    if (falls_back_to_once(processes)) {
      finish(processes, false);
      break;
    }
    in_each(processes, find_exits);
    in_each(processes, identify_libraries);
    finish(processes, true);
    std::ranges::for_each(processes, keep);
  }
}

}  // namespace supercall
