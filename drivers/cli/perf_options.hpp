#pragma once

#include <vector>

#include "drivers/cli/definition.hpp"
#include "drivers/passes/runner.hpp"
#include "results/profile/event_list.hpp"

namespace supercall {

// --perf-stat and --perf-record.
class PerfOptions {
 public:
  // They refer to this object.
  std::vector<Option> options();
  // After parsing: the environment stands in for an option that was not given.
  void complete();
  // Before anything is measured. Throws, with the remedy, unless perf can watch every executable.
  void check(Lineup& lineup) const;
  // After the timing.
  void run(const TimedRun& timed) const;

 private:
  std::vector<Event> counted_;
  std::vector<Event> recorded_;
};

}  // namespace supercall
