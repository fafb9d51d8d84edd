#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "drivers/calibrate/choices.hpp"
#include "drivers/passes/perf_passes.hpp"
#include "drivers/passes/watched_loop.hpp"
#include "drivers/perf/availability.hpp"
#include "drivers/process/host.hpp"
#include "results/profile/event_counts.hpp"

namespace supercall {
namespace {

using namespace std::chrono_literals;

constexpr int kProcesses = 5;
// Long beside the request that starts it, whose cost is in both windows but varies.
constexpr auto kWindow = 2ms;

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

CountedPair count_pair(const Counting& counting, Process& process, const Loop& loop,
                       PerfSession& perf) {
  const auto readings = [&](const WatchedLoop::Seen& seen) {
    return label_readings(counting.events, sum_intervals(seen.lines));
  };
  WatchedLoop watched(process, loop, kWindow);
  // The first request after a pause costs more than the ones that follow it.
  watched.empty_turns(perf);
  for (int tries = 1;; ++tries) {
    const std::int64_t compilation = process.compilation;
    const WatchedLoop::Seen calling = watched.calls(perf);
    const WatchedLoop::Seen empty = watched.empty_turns(perf);
    // As in timing.
    if (!loop.recipe.short_slices || process.compilation == compilation ||
        tries == kTriesWithoutCompiling)
      return {calling.count, readings(empty), readings(calling)};
  }
}

class StatPass : public Pass {
 public:
  StatPass(Counting counting, const Log& log)
      : Pass({.name = "--perf-stat", .processes = kProcesses}),
        counting_(std::move(counting)),
        log_(&log) {}

  void look(std::span<Process> processes) override {
    Process& process = processes.front();
    if (counting_.supported.empty()) {
      const std::vector<Reading> nothing = label_readings(counting_.events, {});
      for (const Loop& loop : process.loops) add(process.cell_of(loop), {1, nothing, nothing});
      return;
    }
    const int pid = watchable_pid(*process.worker);
    // Intervals let one perf serve all of the loops.
    PerfSession perf({"stat",
                      "-x",
                      {kStatSeparator},
                      "--interval-print=2",
                      "--event=" + join_events(counting_.supported)},
                     {pid}, *log_);
    const int cpu = process.loops.front().recipe.alone ? -1 : current_cpu();
    const Pin driver(0, cpu);
    const Pin worker(pid, cpu);
    for (const Loop& loop : process.loops)
      add(process.cell_of(loop), count_pair(counting_, process, loop, perf));
  }

 private:
  void add(Cell& cell, CountedPair pair) {
    std::vector<CountedPair>& pairs = pairs_[&cell];
    pairs.push_back(std::move(pair));
    cell.events = events_per_call(pairs);
  }

  Counting counting_;
  const Log* log_;
  std::map<const Cell*, std::vector<CountedPair>> pairs_;
};

}  // namespace

void count_events(const std::vector<Event>& events, const TimedRun& timed) {
  StatPass pass(sort_out(events, timed.record, timed.log), timed.log);
  run_pass(pass, timed);
}

}  // namespace supercall
