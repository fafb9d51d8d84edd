#pragma once

#include <string>
#include <vector>

#include "drivers/passes/runner.hpp"
#include "results/profile/event_list.hpp"

// The passes with perf that follow a run's timing. What fails in them goes in the record's errors.
namespace supercall {

// Gives each timed cell its events per call.
void count_events(const std::vector<Event>& events, const TimedRun& timed);

// Those of `events` that can be recorded here. Throws MeasureError if none can, and InputError if
// the files could not be written.
std::vector<Event> recordable(const std::vector<Event>& events, const Log& log);

// Leaves a perf data file for each executable and workload, in a new folder in the current one.
void record_events(const std::vector<Event>& events, const TimedRun& timed);

}  // namespace supercall
