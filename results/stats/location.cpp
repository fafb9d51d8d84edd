#include "results/stats/location.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <cmath>
#include <limits>
#include <numeric>

namespace supercall {
namespace {

// A run stops when its interval is narrow, which favours intervals that are narrow by luck. Asking
// for 96.5% pays for that: docs/method.md has the coverage that results.
constexpr double kReportedTail = 0.0175;

double mean(auto first, auto last) {
  return std::accumulate(first, last, 0.0) / static_cast<double>(last - first);
}

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

std::size_t trimmed_per_side(std::size_t count) { return count < 8 ? 0 : (count + 2) / 7; }

Location trimmed_mean(std::vector<double> values) {
  std::ranges::sort(values);
  const auto trimmed = static_cast<std::ptrdiff_t>(trimmed_per_side(values.size()));
  const auto first = values.begin() + trimmed;
  const auto last = values.end() - trimmed;
  const auto kept = static_cast<double>(last - first);
  const double centre = mean(first, last);
  if (kept < 2) return {.centre = centre};

  std::fill(values.begin(), first, *first);
  std::fill(last, values.end(), *(last - 1));
  const double winsorised = mean(values.begin(), values.end());
  double squares = 0;
  for (const double value : values) squares += (value - winsorised) * (value - winsorised);
  return {centre, std::sqrt(squares / (kept * (kept - 1))), kept - 1};
}

Location difference(const Location& left, const Location& right) {
  const double centre = left.centre - right.centre;
  const double least_freedom = std::min(left.freedom, right.freedom);
  const double a = left.standard_error * left.standard_error;
  const double b = right.standard_error * right.standard_error;
  if (least_freedom == 0 || a + b == 0) return {centre, 0, least_freedom};
  return {centre, std::sqrt(a + b),
          (a + b) * (a + b) / ((a * a / left.freedom) + (b * b / right.freedom))};
}

double margin(const Location& location, double tail) {
  if (location.freedom == 0) return std::numeric_limits<double>::infinity();
  using Doubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;
  const boost::math::students_t_distribution<double, Doubles> t(location.freedom);
  return quantile(complement(t, tail)) * location.standard_error;
}

double margin95(const Location& location) { return margin(location, kReportedTail); }

}  // namespace supercall
