#include "results/stats/comparison.hpp"

#include <algorithm>
#include <array>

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

Verdict verdict_of(const Estimate& ratio) {
  if (ratio.low && *ratio.low > 1 + kMinimumEffect) return Verdict::faster;
  if (ratio.high && *ratio.high < 1 / (1 + kMinimumEffect)) return Verdict::slower;
  return ratio.low && ratio.high ? Verdict::no_difference : Verdict::none;
}

}  // namespace

std::string_view name_of(Verdict verdict) {
  constexpr std::array<std::string_view, 4> kNames{"", "faster", "slower", "no difference found"};
  return kNames.at(static_cast<std::size_t>(verdict));
}

Comparison compare(const Cost& subject, const Cost& baseline) {
  Comparison comparison{
      .count = std::min(subject.processes.size(), baseline.processes.size()),
      .required = std::min(required_processes(*subject.cell), required_processes(*baseline.cell))};
  if (subject.measured() && baseline.measured()) {
    const std::vector<double> pairs = pairs_of(subject, baseline);
    comparison.paired = !pairs.empty();
    if (comparison.paired) comparison.count = pairs.size();
    comparison.logarithm =
        comparison.paired ? plain_mean(pairs) : difference(baseline.logarithm, subject.logarithm);
    comparison.ratio = Estimate::of_logarithm(comparison.logarithm);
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
