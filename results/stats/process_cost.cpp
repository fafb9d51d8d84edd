#include "results/stats/process_cost.hpp"

#include <cmath>

namespace supercall {
namespace {

// Stands in for a cost of 0 or less under a logarithm.
constexpr double kSmallestNs = 1e-3;
// Above the gap between the two speeds that the branch predictor can give one loop, about 25%.
constexpr double kInterrupted = 1.4;

// Of the slices that ran at the process's best pace.
std::vector<double> at_best_pace(const Sample& sample, const std::vector<std::int64_t>& values) {
  std::vector<double> kept;
  const double slowest = sample.pace_ns.empty()
                             ? 0
                             : kSamePace * static_cast<double>(std::ranges::min(sample.pace_ns));
  for (std::size_t at = 0; at < values.size(); ++at) {
    if (sample.pace_ns.empty() || static_cast<double>(sample.pace_ns[at]) <= slowest)
      kept.push_back(static_cast<double>(values[at]));
  }
  return kept;
}

// A process has several slices only where each is known to do the same work. One that took much
// longer than the others was therefore interrupted.
Location undisturbed(const Sample& sample, const std::vector<std::int64_t>& times) {
  std::vector<double> kept = at_best_pace(sample, times);
  std::ranges::sort(kept);
  const double longest = kInterrupted * kept[(kept.size() - 1) / 2];
  std::erase_if(kept, [&](double time) { return time > longest; });
  return plain_mean(kept);
}

ProcessCost cost_in(const Sample& sample) {
  const auto calls = static_cast<double>(sample.calls);
  const double all_calls = calls * static_cast<double>(sample.call_ns.size());
  const Location calling = undisturbed(sample, sample.call_ns);
  ProcessCost cost{.round = {sample.run, sample.round},
                   .empty_ns = undisturbed(sample, sample.empty_ns).centre / calls,
                   .objects = static_cast<double>(sample.objects) / all_calls,
                   .slices = sample.call_ns.size()};
  cost.ns = (calling.centre / calls) - cost.empty_ns;
  cost.slices_left_out = cost.slices - 1 - static_cast<std::size_t>(calling.freedom);
  if (sample.gc_ns) cost.gc_ns = static_cast<double>(*sample.gc_ns) / all_calls;
  if (!sample.pace_ns.empty()) {
    cost.pace_ns = plain_mean(at_best_pace(sample, sample.pace_ns)).centre;
    cost.worst_pace_ns = static_cast<double>(std::ranges::max(sample.pace_ns));
  }
  return cost;
}

}  // namespace

double ProcessCost::logarithm() const { return std::log(std::max(ns, kSmallestNs)); }

std::vector<ProcessCost> process_costs(const Cell& cell) {
  if (!cell.failure.empty() || !cell.unsupported.empty()) return {};
  std::vector<ProcessCost> costs(cell.samples.size());
  std::ranges::transform(cell.samples, costs.begin(), cost_in);
  std::ranges::sort(costs, {}, &ProcessCost::round);
  return costs;
}

double slice_variance(std::span<const Sample> samples) {
  double squares = 0;
  double freedom = 0;
  for (const Sample& sample : samples) {
    const Location slices = undisturbed(sample, sample.call_ns);
    if (slices.freedom == 0) continue;
    const double error = slices.standard_error / slices.centre;
    squares += error * error * (slices.freedom + 1) * slices.freedom;
    freedom += slices.freedom;
  }
  return freedom > 0 ? squares / freedom : 0;
}

}  // namespace supercall
