#include "results/stats/comparison.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace supercall {
namespace {

// The logarithms of the pairs' ratios.
std::vector<double> pairs_of(const Cost& subject, const Cost& baseline) {
  std::vector<double> pairs;
  auto partner = baseline.processes.begin();
  for (const ProcessCost& process : subject.processes) {
    while (partner != baseline.processes.end() && partner->round < process.round) ++partner;
    if (partner != baseline.processes.end() && partner->round == process.round)
      pairs.push_back(partner->logarithm() - process.logarithm());
  }
  return pairs;
}

double pace_shift(const Cost& subject, const Cost& baseline) {
  const double ours = median_of(subject.processes, &ProcessCost::driver_pace_ns);
  const double theirs = median_of(baseline.processes, &ProcessCost::driver_pace_ns);
  const auto [quicker, slower] = std::minmax(ours, theirs);
  return quicker > 0 && slower > kSamePace * quicker ? std::log(theirs / ours) : 0;
}

Estimate interval(const Comparison& comparison, double half_width) {
  const double centre = comparison.logarithm.centre;
  if (comparison.logarithm.freedom == 0) return {std::exp(centre)};
  return {std::exp(centre), std::exp(centre - half_width - std::max(0.0, comparison.machine)),
          std::exp(centre + half_width - std::min(0.0, comparison.machine))};
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 5> kNames{"", "faster", "slower", "no difference found",
                                                   "inconclusive"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

Verdict verdict_of(const Estimate& ratio) {
  const auto& [value, low, high] = ratio;
  if (low && *low > 1 + kMinimumEffect) return Verdict::faster;
  if (high && *high < 1 / (1 + kMinimumEffect)) return Verdict::slower;
  if (low && high && *low >= 1 - kIndifference && *high <= 1 + kIndifference)
    return Verdict::no_difference;
  return value || low || high ? Verdict::inconclusive : Verdict::none;
}

Estimate Comparison::at_risk(double tail) const {
  return ratio.value ? interval(*this, margin(logarithm, tail)) : ratio;
}

Comparison compare(const Cost& subject, const Cost& baseline) {
  Comparison comparison{
      .count = std::min(subject.processes.size(), baseline.processes.size()),
      .required = std::min(required_processes(*subject.cell), required_processes(*baseline.cell))};
  if (subject.measured() && baseline.measured()) {
    const std::vector<double> pairs = pairs_of(subject, baseline);
    comparison.paired = !pairs.empty();
    if (comparison.paired) {
      comparison.count = pairs.size();
    } else {
      comparison.machine = pace_shift(subject, baseline);
    }
    comparison.logarithm =
        comparison.paired ? plain_mean(pairs) : difference(baseline.logarithm, subject.logarithm);
    comparison.ratio = interval(comparison, margin95(comparison.logarithm));
  } else if (subject.status == Status::too_fast && baseline.measured()) {
    if (baseline.ns.low && subject.ns.high)
      comparison.ratio.low = *baseline.ns.low / *subject.ns.high;
  } else if (baseline.status == Status::too_fast && subject.measured()) {
    if (baseline.ns.high && subject.ns.low)
      comparison.ratio.high = *baseline.ns.high / *subject.ns.low;
  }
  comparison.verdict = verdict_of(comparison.ratio);
  return comparison;
}

}  // namespace supercall
