#include "results/stats/gate.hpp"

#include <cmath>

namespace supercall {
namespace {

constexpr double kRisk = 0.01;

}  // namespace

Gate judge(const Cost& subject, const Cost& baseline, const Comparison& comparison, double limit,
           std::size_t cells) {
  const auto either = [&](Status status) {
    return subject.status == status || baseline.status == status;
  };
  if (either(Status::unsupported)) return Gate::exempt;
  if (either(Status::failed) || either(Status::not_compiled)) return Gate::unmeasured;
  if (comparison.count < comparison.required) return Gate::undecided;

  // The shares first / (n * (n + 1)), for every n from the first look on, add up to 1.
  const auto n = static_cast<double>(comparison.count);
  const double tail =
      kRisk / static_cast<double>(cells) * static_cast<double>(comparison.required) / (n * (n + 1));
  const double threshold = -std::log1p(limit);

  if (either(Status::too_fast)) {
    // A call that was free and now has a cost is a regression, though it has no ratio.
    if (!subject.measured() || !baseline.ns.high) return Gate::clear;
    const double least_cost = subject.logarithm.centre - margin(subject.logarithm, tail);
    return std::log(*baseline.ns.high) - least_cost < threshold ? Gate::slower : Gate::clear;
  }
  const double half_width = margin(comparison.logarithm, tail);
  if (comparison.logarithm.centre + half_width < threshold) return Gate::slower;
  return comparison.logarithm.centre - half_width > threshold ? Gate::clear : Gate::undecided;
}

}  // namespace supercall
