#include "results/compare/perf_stat.hpp"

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

}  // namespace supercall
