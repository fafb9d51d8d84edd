#include "results/profile/perf_stat.hpp"

#include <algorithm>
#include <cmath>

#include "results/text/text.hpp"

namespace supercall {
namespace {

// perf prints no thousands separators here, so a comma is the decimal mark.
std::optional<double> decimal(std::string_view text) {
  std::string plain(trim(text));
  std::ranges::replace(plain, ',', '.');
  const std::optional<double> number = parse_number<double>(plain);
  return number && std::isfinite(*number) ? number : std::nullopt;
}

// A clock is printed in steps of 10 us, but its running time is the same figure in ns.
double clock_ns(double milliseconds, double running_ns) {
  constexpr double kHalfStepNs = 5'001;
  const double rounded = milliseconds * 1e6;
  return std::abs(rounded - running_ns) <= kHalfStepNs ? running_ns : rounded;
}

std::vector<std::vector<Reading>> intervals_in(const std::vector<std::string>& lines) {
  std::vector<std::vector<Reading>> intervals;
  std::string_view last_time;
  for (const std::string_view line : lines) {
    const std::optional<Reading> row = parse_reading(line, true);
    if (!row) continue;
    const std::string_view time = line.substr(0, line.find(kStatSeparator));
    if (intervals.empty() || time != last_time) intervals.emplace_back();
    last_time = time;
    intervals.back().push_back(*row);
  }
  return intervals;
}

double enabled_ns(const Reading& row) {
  return row.coverage > 0 ? row.running_ns / row.coverage : 0;
}

}  // namespace

std::optional<Reading> parse_reading(std::string_view line, bool has_time) {
  std::vector<std::string_view> fields = split(line, kStatSeparator);
  if (has_time) fields.erase(fields.begin());
  if (fields.size() < 5 || fields[2].empty()) return std::nullopt;
  const std::optional<double> running_ns = decimal(fields[3]);
  const std::optional<double> percent = decimal(fields[4]);
  if (!running_ns || !percent) return std::nullopt;
  Reading reading{std::string(fields[2]), decimal(fields[0]), "", *running_ns, *percent / 100};
  if (reading.count) {
    if (fields[1] == "msec") reading.count = clock_ns(*reading.count, *running_ns);
  } else if (fields[0] == "<not supported>") {
    reading.problem = kNotSupported;
  } else if (fields[0] == "<not counted>") {
    reading.problem = kNotCounted;
  } else {
    return std::nullopt;
  }
  return reading;
}

std::vector<Reading> sum_intervals(const std::vector<std::string>& lines) {
  std::vector<Reading> sums;
  std::vector<double> enabled;
  for (const std::vector<Reading>& rows : intervals_in(lines)) {
    // A row that never got a counter does not say how long it waited for one.
    const double longest = enabled_ns(*std::ranges::max_element(rows, {}, enabled_ns));
    for (std::size_t at = 0; at < rows.size(); ++at) {
      const Reading& row = rows[at];
      if (at == sums.size()) sums.push_back({.event = row.event, .problem = row.problem});
      enabled.resize(sums.size());
      enabled[at] += row.coverage > 0 ? enabled_ns(row) : longest;
      sums[at].running_ns += row.running_ns;
      if (row.count) sums[at].count = sums[at].count.value_or(0) + (*row.count * row.coverage);
    }
  }
  for (std::size_t at = 0; at < sums.size(); ++at) {
    Reading& sum = sums[at];
    if (!sum.count) continue;
    if (sum.running_ns > 0) sum.coverage = sum.running_ns / enabled[at];
    sum.count = *sum.count / sum.coverage;
    sum.problem.clear();
  }
  return sums;
}

}  // namespace supercall
