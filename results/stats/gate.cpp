#include "results/stats/gate.hpp"

#include <cmath>

namespace supercall {
namespace {

constexpr double kRisk = 0.01;

}  // namespace

Gate judge(const Cost& subject, const Cost& baseline, const Comparison& comparison,
           const GateTerms& terms) {
  const auto either = [&](Status status) {
    return subject.status == status || baseline.status == status;
  };
  if (either(Status::unsupported)) return Gate::exempt;
  if (either(Status::failed) || either(Status::not_compiled)) return Gate::unmeasured;
  if (comparison.count < comparison.required) return Gate::undecided;

  // The shares first / (n * (n + 1)), for every n from the first look on, add up to 1.
  const auto n = static_cast<double>(comparison.count);
  const double tail = kRisk / static_cast<double>(terms.cells) *
                      static_cast<double>(comparison.required) / (n * (n + 1));
  const double threshold = -std::log1p(terms.limit);

  const bool seen_enough = comparison.count >= terms.processes;

  if (either(Status::too_fast)) {
    // A call that was free and now has a cost is a regression, though it has no ratio.
    if (subject.measured() && baseline.ns.high) {
      const double least_cost = subject.logarithm.centre - margin(subject.logarithm, tail);
      if (std::log(*baseline.ns.high) - least_cost < threshold) return Gate::slower;
    }
    if (!seen_enough) return Gate::undecided;
    if (comparison.ratio.low > std::exp(threshold)) return Gate::clear;
    // So close to the resolution, more processes would tell nothing.
    return subject.ns.high <= 2 * kResolutionNs ? Gate::exempt : Gate::undecided;
  }
  const auto [value, low, high] = comparison.at_risk(tail);
  if (high && *high < std::exp(threshold)) return Gate::slower;
  return seen_enough && low > std::exp(threshold) ? Gate::clear : Gate::undecided;
}

}  // namespace supercall
