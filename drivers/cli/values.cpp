#include "drivers/cli/values.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "generators/workload.hpp"
#include "results/model/input_error.hpp"
#include "results/text/text.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

constexpr double kLongestSeconds = 30 * 24 * 3600;

// The number that `text` starts with, and the unit after it.
std::pair<std::optional<double>, std::string_view> with_unit(std::string_view text) {
  text = trim(text);
  const std::size_t end = std::min(text.size(), text.find_first_not_of("0123456789."));
  return {parse_number<double>(text.substr(0, end)), trim(text.substr(end))};
}

}  // namespace

int parse_count(std::string_view text, int least, int most) {
  const std::optional<int> number = parse_number<int>(trim(text));
  if (!number || *number < least || *number > most) {
    throw InputError(fmt::format("'{}' is not a whole number from {} to {}", text, least, most));
  }
  return *number;
}

int parse_depth(std::string_view text) { return parse_count(text, 0, kMaxDepth); }

std::vector<int> parse_depths(std::string_view text) {
  std::set<int> depths;
  std::size_t count = 0;
  for (const std::string_view item : parse_list(text)) {
    const std::size_t dots = item.find("..");
    const int first = parse_depth(item.substr(0, dots));
    int last = first;
    int step = 1;
    if (dots != std::string_view::npos) {
      const std::string_view rest = item.substr(dots + 2);
      const std::size_t colon = rest.find(':');
      last = parse_depth(rest.substr(0, colon));
      if (colon != std::string_view::npos) step = parse_count(rest.substr(colon + 1), 1, kMaxDepth);
      if (last < first) throw InputError(fmt::format("the range '{}' runs backwards", item));
    }
    count += static_cast<std::size_t>((last - first) / step) + 1;
    if (count > kMaxDepthCount) {
      throw InputError(
          fmt::format("that is over the limit of {} depths; use a larger step", kMaxDepthCount));
    }
    for (int depth = first; depth <= last; depth += step) depths.insert(depth);
  }
  return {depths.begin(), depths.end()};
}

double parse_percent(std::string_view text, double least_fraction, double most_fraction) {
  const auto [number, unit] = with_unit(text);
  // Without its sign, 0.02 could mean 2% or 0.02%.
  if (number && unit.empty() && *number > 0 && *number < 1) {
    throw InputError(fmt::format("write {}% or {}", *number, format_percent(*number)));
  }
  if (!number || (!unit.empty() && unit != "%") || *number / 100 < least_fraction ||
      *number / 100 > most_fraction) {
    throw InputError(fmt::format("'{}' is not a percentage from {} to {}, such as 2.5%", text,
                                 format_percent(least_fraction), format_percent(most_fraction)));
  }
  return *number / 100;
}

Clock::duration parse_duration(std::string_view text) {
  const std::map<std::string_view, double> units{{"", 1},   {"ms", 1e-3}, {"s", 1},
                                                 {"m", 60}, {"min", 60},  {"h", 3600}};
  const auto [number, unit] = with_unit(text);
  const double seconds = number && units.contains(unit) ? *number * units.at(unit) : 0;
  if (seconds < 1e-3 || seconds > kLongestSeconds) {
    throw InputError(fmt::format("'{}' is not a time from 1ms to 720h, such as 30s or 2m", text));
  }
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

std::vector<std::string> parse_list(std::string_view text) {
  std::vector<std::string> items;
  for (const std::string_view item : split(text, ',')) {
    if (!trim(item).empty()) items.emplace_back(trim(item));
  }
  if (items.empty()) throw InputError("the list is empty");
  return items;
}

}  // namespace supercall
