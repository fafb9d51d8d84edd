#include "results/table/axis.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

namespace supercall {
namespace {

double stretch(Scale scale, double value) {
  if (scale == Scale::linear) return value;
  return scale == Scale::logarithmic ? std::log(value) : std::log1p(value);
}

std::vector<double> even_ticks(double low, double high, double most) {
  const double least = (high - low) / most;
  const double decade = std::pow(10.0, std::floor(std::log10(least)));
  double step = 10 * decade;
  for (const double factor : {5, 2, 1}) {
    if (factor * decade >= least) step = factor * decade;
  }
  std::vector<double> ticks;
  for (auto at = std::llround(std::ceil(low / step)); static_cast<double>(at) * step <= high;
       ++at) {
    ticks.push_back(static_cast<double>(at) * step);
  }
  return ticks;
}

std::vector<double> decade_ticks(double low, double high, double most) {
  const double decades = std::log10(high / low);
  const int stride = static_cast<int>(std::ceil(decades / most));
  // The roundest first, and as many as there is room for.
  constexpr std::array<double, 6> kFactors{1, 2, 5, 1.5, 3, 7};
  std::size_t count = decades * 3 <= most + 1 ? 3 : 1;
  if (decades * 7 <= most) count = kFactors.size();
  std::vector<double> ticks;
  for (int power = static_cast<int>(std::floor(std::log10(low))); power <= std::log10(high);
       ++power) {
    for (const double factor : std::span(kFactors).first(count)) {
      const double tick = factor * std::pow(10.0, power);
      if (power % stride == 0 && tick >= low && tick <= high) ticks.push_back(tick);
    }
  }
  return ticks;
}

}  // namespace

double Axis::place(double value) const {
  const double from = stretch(scale, low);
  const double along = stretch(scale, std::clamp(value, low, high)) - from;
  return start + ((end - start) * along / (stretch(scale, high) - from));
}

std::vector<double> Axis::ticks(double spacing) const {
  const double most = std::max(2.0, std::abs(end - start) / spacing);
  if (scale == Scale::linear || high < 2.5 * low) return even_ticks(low, high, most);
  std::vector<double> ticks = decade_ticks(low > 0 ? low : 1, high, most);
  if (low == 0) ticks.insert(ticks.begin(), 0);
  return ticks;
}

}  // namespace supercall
