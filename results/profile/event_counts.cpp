#include "results/profile/event_counts.hpp"

#include <algorithm>
#include <boost/math/statistics/univariate_statistics.hpp>

namespace supercall {
namespace {

// perf rounds each row's percentage.
constexpr double kFullCoverage = 0.9995;

// Each row is scaled up to all of the time, so a sum would count the work once for each kind of
// core. Weighting by the time on each undoes that.
Reading combine(const std::string& label, const std::vector<Reading>& rows) {
  if (rows.size() == 1) {
    Reading only = rows.front();
    only.event = label;
    return only;
  }
  Reading all{.event = label, .problem = rows.empty() ? kNotCounted : kNotSupported, .coverage = 0};
  double weighted = 0;
  for (const Reading& row : rows) {
    if (row.problem != kNotSupported) all.problem = kNotCounted;
    if (!row.count) continue;
    weighted += *row.count * row.running_ns;
    all.running_ns += row.running_ns;
    all.coverage += row.coverage;
  }
  if (all.running_ns > 0) {
    all.count = weighted / all.running_ns;
    all.problem.clear();
  }
  return all;
}

// "cpu_core/cycles/" and "cpu_atom/cycles/" are one event; a pattern's matches are several.
bool is_one_event(const std::vector<std::string>& rows) {
  const auto without_unit = [](std::string_view row) { return row.substr(row.find('/') + 1); };
  return std::ranges::all_of(
      rows, [&](const std::string& row) { return without_unit(row) == without_unit(rows[0]); });
}

EventCount event_per_call(const std::vector<CountedPair>& pairs, std::size_t at) {
  EventCount result{.event = pairs.front().calling[at].event};
  std::vector<double> values;
  for (const CountedPair& pair : pairs) {
    const Reading& empty = pair.empty[at];
    const Reading& calling = pair.calling[at];
    if (!empty.count || !calling.count) {
      result.problem = calling.count ? empty.problem : calling.problem;
      continue;
    }
    values.push_back((*calling.count - *empty.count) / static_cast<double>(pair.calls));
    result.multiplexed |= std::min(empty.coverage, calling.coverage) < kFullCoverage;
  }
  if (values.empty()) return result;
  const double value = boost::math::statistics::median(values);
  const bool too_fast = value <= 0 && is_clock(result.event);
  result.problem = too_fast ? "too-fast" : "";
  if (!too_fast) result.per_call = std::max(0.0, value);
  return result;
}

}  // namespace

std::vector<Reading> label_readings(const std::vector<EventRows>& events,
                                    std::vector<Reading> rows) {
  std::vector<Reading> labelled;
  // The same name can be in several groups, so each row is used once.
  const auto add = [&](const std::string& label, const std::vector<std::string>& names) {
    std::vector<Reading> its;
    for (const std::string& name : names) {
      const auto row = std::ranges::find(rows, name, &Reading::event);
      if (row == rows.end()) continue;
      its.push_back(*row);
      rows.erase(row);
    }
    if (std::ranges::count(labelled, label, &Reading::event) == 0) {
      labelled.push_back(combine(label, its));
    }
  };
  for (const EventRows& event : events) {
    if (!event.problem.empty()) {
      labelled.push_back({.event = event.label, .problem = event.problem});
    } else if (is_one_event(event.rows)) {
      add(event.label, event.rows);
    } else {
      for (const std::string& row : event.rows) add(row, {row});
    }
  }
  return labelled;
}

std::vector<EventCount> events_per_call(const std::vector<CountedPair>& pairs) {
  std::vector<EventCount> counts;
  for (std::size_t at = 0; !pairs.empty() && at < pairs.front().calling.size(); ++at) {
    counts.push_back(event_per_call(pairs, at));
  }
  return counts;
}

bool is_clock(std::string_view event) {
  const std::string_view name = event.substr(0, event.find_first_of(":/"));
  return name == "task-clock" || name == "cpu-clock";
}

}  // namespace supercall
