#include "results/stats/location.hpp"

#include <algorithm>
#include <boost/math/distributions/students_t.hpp>
#include <boost/math/statistics/univariate_statistics.hpp>
#include <cmath>
#include <limits>
#include <numeric>

namespace supercall {
namespace {

// A run stops when its interval is narrow, which favours intervals that are narrow by luck. Asking
// for 96.5% pays for that: docs/performance.md has the coverage that results.
constexpr double kReportedTail = 0.0175;

constexpr double kOutlier = 0.2;
// Five standard deviations of a normal distribution, in median absolute deviations.
constexpr double kOutlierDeviations = 7.4;

}  // namespace

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return std::midpoint(values[(values.size() - 1) / 2], values[values.size() / 2]);
}

Location plain_mean(const std::vector<double>& values) {
  const auto count = static_cast<double>(values.size());
  if (count < 2) return {.centre = values.front()};
  const auto [mean, variance] = boost::math::statistics::mean_and_sample_variance(values);
  return {mean, std::sqrt(variance / count), count - 1};
}

std::vector<double> without_outliers(std::vector<double> logarithms) {
  const double middle = median(logarithms);
  const auto distance = [&](double value) { return std::abs(value - middle); };
  std::ranges::sort(logarithms, {}, distance);
  const double limit =
      std::max(kOutlier, kOutlierDeviations * distance(logarithms[logarithms.size() / 2]));
  const std::size_t least = logarithms.size() - (logarithms.size() / 5);
  while (logarithms.size() > least && distance(logarithms.back()) > limit) {
    logarithms.pop_back();
  }
  return logarithms;
}

Location robust_mean(std::vector<double> logarithms) {
  return plain_mean(without_outliers(std::move(logarithms)));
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
