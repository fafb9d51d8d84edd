#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "drivers/measure/process.hpp"
#include "drivers/perf/session.hpp"

namespace supercall {

// Our number for a worker's process. Throws MeasureError if it is on another machine.
int watchable_pid(Worker& worker);

// Why perf cannot watch this runtime's workers, with the remedy; empty if it can.
std::string attach_problem(Runtime& runtime);

// One warm loop, run with perf switched on for just that long. All of this throws MeasureError.
class WatchedLoop {
 public:
  struct Seen {
    // Of calls or of empty turns.
    std::int64_t count = 0;
    // What perf printed meanwhile.
    std::vector<std::string> lines;
  };

  // It will run for about `length` at a time, in whole spans.
  WatchedLoop(Process& process, const Loop& loop, Clock::duration length);

  // The two differ by their calls and nothing else.
  Seen calls(PerfSession& perf);
  Seen empty_turns(PerfSession& perf);

 private:
  Seen watch(PerfSession& perf, const Order& order);
  void run(std::vector<Order> orders);

  Process* process_;
  const Loop* loop_;
  // Perf is switched on for each of `stretches_` such orders.
  Order order_;
  std::int64_t stretches_ = 1;
  bool holds_gc_ = false;
};

}  // namespace supercall
