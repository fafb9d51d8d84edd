#include "results/text/units.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

namespace supercall {
namespace {

std::string scaled(double value, const std::array<std::string_view, 4>& units) {
  std::size_t unit = 0;
  for (; std::abs(value) >= 999.5 && unit + 1 < units.size(); ++unit) value /= 1000;
  return three_digits(value).append(units.at(unit));
}

}  // namespace

std::string three_digits(double value) {
  if (value == 0) return "0";
  // The factor moves 99.96 up, as rounding will.
  const double magnitude = std::floor(std::log10(std::abs(value) * 1.0005));
  return fmt::format("{:.{}f}", value, static_cast<int>(std::clamp(2 - magnitude, 0.0, 9.0)));
}

std::string format_si(double value) { return scaled(value, {"", "k", "M", "G"}); }

std::string format_nanoseconds(double nanoseconds) {
  return scaled(nanoseconds, {" ns", " us", " ms", " s"});
}

std::string format_percent(double fraction) { return fmt::format("{:.4g}%", fraction * 100); }

}  // namespace supercall
