#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "results/model/record.hpp"
#include "results/profile/perf_stat.hpp"

// From perf stat's rows to a cell's events per call.
namespace supercall {

// An event that was asked for, and what perf calls its rows.
struct EventRows {
  std::string label;
  std::vector<std::string> rows;
  // Why perf was not given it, or empty.
  std::string problem;
};

// One reading for each label, in order. A hybrid CPU's rows for one event are put together; the
// events that a pattern matches keep their own names.
std::vector<Reading> label_readings(const std::vector<EventRows>& events,
                                    std::vector<Reading> rows);

// One process's labelled readings for `calls` empty turns, and for `calls` calls.
struct CountedPair {
  std::int64_t calls = 0;
  std::vector<Reading> empty;
  std::vector<Reading> calling;
};

// The median over the processes.
std::vector<EventCount> events_per_call(const std::vector<CountedPair>& pairs);

// Whether the event counts nanoseconds.
bool is_clock(std::string_view event);

}  // namespace supercall
