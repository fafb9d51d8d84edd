#include "results/stats/process_cost.hpp"

#include <cmath>
#include <numeric>

namespace supercall {
namespace {

// Stands in for a cost of 0 or less under a logarithm.
constexpr double kSmallestNs = 1e-3;
// Above the gap between the two speeds that the branch predictor can give one loop, about 25%.
constexpr double kInterrupted = 1.4;

// A process has several slices only where each is known to do the same work. One that took much
// longer than the others was therefore interrupted.
void drop_interrupted(std::vector<std::size_t>& slices, const std::vector<std::int64_t>& times) {
  const auto time = [&](std::size_t at) { return static_cast<double>(times[at]); };
  std::ranges::sort(slices, {}, time);
  const double longest = kInterrupted * time(slices[(slices.size() - 1) / 2]);
  std::erase_if(slices, [&](std::size_t at) { return time(at) > longest; });
}

// The slices that ran at the process's best pace. Interrupted ones go first, since the only one at
// that pace would have nothing to be held against.
std::vector<std::size_t> at_best_pace(const Sample& sample) {
  std::vector<std::size_t> slices(sample.call_ns.size());
  std::iota(slices.begin(), slices.end(), 0);
  if (sample.pace_ns.empty()) return slices;
  drop_interrupted(slices, sample.call_ns);
  const auto pace = [&](std::size_t at) { return static_cast<double>(sample.pace_ns[at]); };
  const double slowest = kSamePace * pace(std::ranges::min(slices, {}, pace));
  std::erase_if(slices, [&](std::size_t at) { return pace(at) > slowest; });
  return slices;
}

Location mean_of(const std::vector<std::size_t>& slices, const std::vector<std::int64_t>& values) {
  std::vector<double> kept(slices.size());
  std::ranges::transform(slices, kept.begin(),
                         [&](std::size_t at) { return static_cast<double>(values[at]); });
  return plain_mean(kept);
}

Location undisturbed(const Sample& sample, const std::vector<std::int64_t>& times) {
  std::vector<std::size_t> slices = at_best_pace(sample);
  drop_interrupted(slices, times);
  return mean_of(slices, times);
}

// The empty loop is so short that one interrupt swamps it, so it is held against all of the slices.
double empty_ns(const Sample& sample) {
  std::vector<std::size_t> all(sample.empty_ns.size());
  std::iota(all.begin(), all.end(), 0);
  drop_interrupted(all, sample.empty_ns);
  return std::min(undisturbed(sample, sample.empty_ns).centre,
                  kInterrupted * mean_of(all, sample.empty_ns).centre);
}

ProcessCost cost_in(const Sample& sample) {
  const auto calls = static_cast<double>(sample.calls);
  const double all_calls = calls * static_cast<double>(sample.call_ns.size());
  const Location calling = undisturbed(sample, sample.call_ns);
  ProcessCost cost{.round = {sample.run, sample.round},
                   .empty_ns = empty_ns(sample) / calls,
                   .objects = static_cast<double>(sample.objects) / all_calls,
                   .slices = sample.call_ns.size()};
  cost.ns = (calling.centre / calls) - cost.empty_ns;
  cost.slices_left_out = cost.slices - 1 - static_cast<std::size_t>(calling.freedom);
  if (sample.gc_ns) cost.gc_ns = static_cast<double>(*sample.gc_ns) / all_calls;
  if (!sample.pace_ns.empty()) {
    cost.pace_ns = mean_of(at_best_pace(sample), sample.pace_ns).centre;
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
