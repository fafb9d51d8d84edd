#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "drivers/perf/availability.hpp"
#include "drivers/perf/passes.hpp"
#include "drivers/perf/watched_loop.hpp"
#include "drivers/process/host.hpp"
#include "results/compare/event_counts.hpp"

namespace supercall {
namespace {

using namespace std::chrono_literals;

constexpr int kProcesses = 5;
// Long beside the request that starts it, whose cost is in both windows but varies.
constexpr auto kWindow = 2ms;
constexpr int kTriesWithoutCompiling = 6;

// perf works these out itself, whether its counters are on or off.
constexpr std::array kUngated{"duration_time", "user_time", "system_time"};

struct Counting {
  std::vector<EventRows> events;
  // The ones that perf is given.
  std::vector<Event> supported;
};

// One event that perf cannot open would take its whole group, or the whole list, with it.
Counting sort_out(const std::vector<Event>& events, Record& record, const Log& log) {
  Counting counting;
  for (const Event& event : events) {
    auto [problem, rows] = event_support({join_events({event})}).front();
    if (std::ranges::any_of(kUngated, [&](auto name) { return event.name.starts_with(name); })) {
      problem = fmt::format("{}: perf cannot switch it off; use task-clock", kNotSupported);
    }
    const std::string label = event.label();
    if (problem.empty()) counting.supported.push_back(event);
    if (std::ranges::count(counting.events, label, &EventRows::label) > 0 && !problem.empty()) {
      continue;
    }
    counting.events.push_back({label, rows, problem});
    if (!problem.empty()) {
      log.announce(fmt::format("the perf event {} is {}", label, problem));
    } else if (rows.front() == label + ":u") {
      add_note(record.notes, "perf could count in user space only (see perf_event_paranoid).");
    }
  }
  return counting;
}

CountedPair count_pair(const Counting& counting, WatchedLoop& loop, PerfSession& perf) {
  const auto readings = [&](const WatchedLoop::Window& window) {
    return label_readings(counting.events, sum_intervals(window.lines));
  };
  const std::int64_t calls = loop.calls_lasting(kWindow);
  // The first request after a pause costs more than the ones that follow it.
  std::int64_t compilation = loop.empty_turns(perf, 1).compilation;
  for (int tries = 1;; ++tries) {
    const WatchedLoop::Window calling = loop.calls(perf, calls);
    const WatchedLoop::Window empty = loop.empty_turns(perf, calls);
    if (std::exchange(compilation, empty.compilation) == empty.compilation ||
        tries == kTriesWithoutCompiling) {
      return {calls, readings(empty), readings(calling)};
    }
  }
}

// A pair for each of the trial's loops.
std::vector<CountedPair> count_process(const Counting& counting, Trial& trial, bool gc_on,
                                       double phase, const Log& log) {
  std::vector<CountedPair> pairs;
  Trial::warm_up({&trial, 1});
  trial.require_success();
  const int pid = watchable_pid(trial.worker());
  // Intervals let one perf serve all of the loops.
  PerfSession perf({"stat",
                    "-x",
                    {kStatSeparator},

                    "--interval-print=2",
                    "--event=" + join_events(counting.supported)},
                   {pid}, log);
  {
    const Pin driver(0, current_cpu());
    const Pin worker(pid, current_cpu());
    for (Loop& loop : trial.loops()) {
      WatchedLoop watched(trial, loop, gc_on, phase);
      pairs.push_back(count_pair(counting, watched, perf));
    }
  }
  Trial::finish({&trial, 1}, false);
  return pairs;
}

void count_batch(const Counting& counting, const Plan& plan, Batch& batch, std::size_t executable,
                 Runtime& runtime, const Log& log) {
  const auto slots = timed_slots(batch, executable);
  if (slots.empty()) return;
  std::vector<std::vector<CountedPair>> pairs(slots.size());
  const int processes = slots.front().second->cell->expensive_start ? 1 : kProcesses;
  for (int process = 0; process < processes; ++process) {
    Trial trial = trial_of(plan, batch, executable, runtime, runtime.worker(0));
    const std::vector<Reading> nothing = label_readings(counting.events, {});
    const std::vector<CountedPair> counted =
        counting.supported.empty()
            ? std::vector<CountedPair>(slots.size(), {1, nothing, nothing})
            : count_process(counting, trial, plan.gc_on, (process + 0.5) / processes, log);
    for (std::size_t at = 0; at < slots.size(); ++at) {
      // A process whose JIT did otherwise than the timed ones would describe another loop.
      Slot& slot = *slots[at].second;
      if (!counting.supported.empty() && !slot.cell->samples.empty() &&
          trial.loops()[at].warmup.not_compiled() != slot.cell->samples.back().not_compiled) {
        continue;
      }
      pairs[at].push_back(counted[at]);
      slot.cell->events = events_per_call(pairs[at]);
    }
  }
}

}  // namespace

void count_events(const std::vector<Event>& events, const Plan& plan, std::vector<Batch>& batches,
                  Lineup& lineup, Record& record, const Log& log) {
  const Counting counting = sort_out(events, record, log);
  for (std::size_t at = 0; at < lineup.runtimes.size(); ++at) {
    Runtime& runtime = lineup.runtimes[at];
    for (Batch& batch : batches) {
      try {
        count_batch(counting, plan, batch, at, runtime, log);
      } catch (const MeasureError& error) {
        add_note(record.errors, fmt::format("--perf-stat of {} on {}: {}", batch.workload->name,
                                            runtime.executable.name, error.what()));
      }
    }
  }
}

}  // namespace supercall
