#include "drivers/calibrate/series.hpp"

#include <algorithm>
#include <cmath>

#include "results/stats/process_cost.hpp"

namespace supercall {
namespace {

// `ys` at `x` of the ascending `xs`, on straight lines between them.
double interpolate(const std::vector<double>& xs, const std::vector<double>& ys, double x) {
  const auto after = std::upper_bound(xs.begin() + 1, xs.end() - 1, x);
  const auto at = static_cast<std::size_t>(after - xs.begin());
  return std::lerp(ys[at - 1], ys[at], (x - xs[at - 1]) / (xs[at] - xs[at - 1]));
}

double ns_of(const Timing& window) { return std::max(1.0, static_cast<double>(window.net_ns())); }

// The power of the pace that this loop's cost follows: near 1 for busy arithmetic, and 0 for a loop
// that sleeps. It is read where the pace jumps, since the loop itself rarely changes just then.
double sensitivity(std::span<const Timing> windows) {
  const auto cost = [&](std::size_t at) {
    return ns_of(windows[at]) / static_cast<double>(windows[at].calls);
  };
  const auto change = [&](std::size_t from, std::size_t to) {
    return std::log(static_cast<double>(windows[to].pace_ns) /
                    static_cast<double>(windows[from].pace_ns));
  };
  const double same = std::log(kSamePace);
  std::vector<double> powers;
  // The window between the two had some of each speed.
  for (std::size_t at = 1; at + 2 < windows.size(); ++at) {
    const double jump = change(at, at + 1);
    if (std::abs(jump) > same && std::abs(change(at - 1, at)) < same &&
        std::abs(change(at + 1, at + 2)) < same) {
      powers.push_back(std::log(cost(at + 2) / cost(at)) / jump);
    }
  }
  return powers.empty() ? 0 : std::clamp(median(std::move(powers)), 0.0, 1.0);
}

}  // namespace

Series::Series(std::span<const Timing> windows) {
  const double power = sensitivity(windows);
  auto before = static_cast<double>(windows.front().pace_ns);
  for (const Timing& window : windows) {
    const auto after = static_cast<double>(window.pace_ns);
    const double pace = (before + after) / 2;
    before = after;
    calls_.push_back(calls_.back() + static_cast<double>(window.calls));
    ns_.push_back(ns_.back() + ns_of(window));
    even_ns_.push_back(even_ns_.back() + (ns_of(window) / std::pow(pace, power)));
    paced_ns_.push_back(paced_ns_.back() + (ns_of(window) * pace));
  }
}

double Series::ns_until(double position) const { return interpolate(calls_, ns_, position); }

double Series::position_at(double share) const {
  return interpolate(ns_, calls_, share * ns_.back());
}

double Series::cost(double from, double to) const {
  return (interpolate(calls_, even_ns_, to) - interpolate(calls_, even_ns_, from)) / (to - from);
}

double Series::raw_cost(double from, double to) const {
  return (ns_until(to) - ns_until(from)) / (to - from);
}

double Series::pace(double from, double to) const {
  return (interpolate(calls_, paced_ns_, to) - interpolate(calls_, paced_ns_, from)) /
         (ns_until(to) - ns_until(from));
}

}  // namespace supercall
