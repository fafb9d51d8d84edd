#include "drivers/cli/perf_options.hpp"

#include <fmt/format.h>

#include <cstdlib>

#include "drivers/passes/perf_passes.hpp"
#include "drivers/passes/watched_loop.hpp"
#include "drivers/perf/availability.hpp"
#include "results/model/input_error.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

void from_environment(std::vector<Event>& events, const char* variable) {
  const char* value = std::getenv(variable);
  if (!events.empty() || value == nullptr || trim(value).empty()) return;
  try {
    events = parse_events(value);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", variable, error.what()));
  }
}

// Repeating the option adds to the list, as with perf's own -e.
auto add_to(std::vector<Event>& events) {
  return [&events](const std::string& text) {
    events = parse_events(events.empty() ? text : join_events(events) + ',' + text);
  };
}

}  // namespace

std::vector<Option> PerfOptions::options() {
  return {{.names = "--perf-stat",
           .value = "EVENTS",
           .help = "Also count these perf events per call (default: $PERF_STAT)",
           .set = add_to(counted_),
           .suggestions = {"task-clock", "cycles,instructions", "branches,branch-misses"},
           .repeatable = true},
          {.names = "--perf-record",
           .value = "EVENT",
           .help = "Also leave perf data files of the loops (default: $PERF_RECORD)",
           .set = add_to(recorded_),
           .suggestions = {"cpu-clock", "cycles"}}};
}

void PerfOptions::complete() {
  from_environment(counted_, "PERF_STAT");
  from_environment(recorded_, "PERF_RECORD");
}

void PerfOptions::check(Lineup& lineup) const {
  if (counted_.empty() && recorded_.empty()) return;
  const char* const option = counted_.empty() ? "--perf-record" : "--perf-stat";
  if (const std::string problem = perf_problem(); !problem.empty()) {
    throw MeasureError(fmt::format("{}: {}", option, problem));
  }
  if (!recorded_.empty()) recordable(recorded_, {});
  for (Runtime& runtime : lineup.runtimes) {
    if (!runtime.failure.empty() || runtime.launch.local) continue;
    if (const std::string problem = attach_problem(runtime); !problem.empty()) {
      throw MeasureError(fmt::format("{} on {}: {}", option, runtime.executable.name, problem));
    }
  }
}

void PerfOptions::run(const TimedRun& timed) const {
  try {
    if (!counted_.empty()) count_events(counted_, timed);
    if (!recorded_.empty()) record_events(recordable(recorded_, timed.log), timed);
  } catch (const std::runtime_error& error) {
    // The timings are worth keeping.
    add_note(timed.record.errors, error.what());
  }
}

}  // namespace supercall
