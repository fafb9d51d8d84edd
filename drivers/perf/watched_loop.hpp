#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "drivers/measure/plan.hpp"
#include "drivers/measure/trial.hpp"
#include "drivers/perf/session.hpp"

namespace supercall {

// The cells of one executable in a batch that have been timed, deepest first, with their depths.
std::vector<std::pair<int, Slot*>> timed_slots(Batch& batch, std::size_t executable);

// A trial with a loop for each of those, in the same order. It is not yet warm.
Trial trial_of(const Plan& plan, Batch& batch, std::size_t executable, const Runtime& runtime,
               Worker& worker);

// Our number for a worker's process. Throws MeasureError if it is on another machine.
int watchable_pid(Worker& worker);

// Why perf cannot watch this runtime's workers, with the remedy; empty if it can.
std::string attach_problem(Runtime& runtime);

// One warm loop, run with perf switched on for just that long. All of this throws MeasureError.
class WatchedLoop {
 public:
  struct Window {
    // What perf printed meanwhile.
    std::vector<std::string> lines;
    // As in Times.
    std::int64_t compilation = 0;
  };

  // Runs the loop as timing does, which settles the caches and the JIT. `phase` is Trial::time's.
  WatchedLoop(Trial& trial, Loop& loop, bool gc_on, double phase);

  // How many calls to put in a window that should be about this long.
  [[nodiscard]] std::int64_t calls_lasting(Clock::duration length) const;

  // The two differ by `count` calls and nothing else.
  Window empty_turns(PerfSession& perf, std::int64_t count);
  Window calls(PerfSession& perf, std::int64_t count);

  // Only calls, for about this long. Returns how many.
  std::int64_t call_for(PerfSession& perf, Clock::duration length);

 private:
  Window watch(PerfSession& perf, const Order& order);

  Worker* worker_;
  int depth_;
  Calibration calibration_;
  bool holds_gc_ = false;
};

}  // namespace supercall
