#include "results/stats/process_cost.hpp"

#include <boost/container/small_vector.hpp>
#include <cmath>
#include <numeric>

namespace supercall {
namespace {

// Stands in for a cost of 0 or less under a logarithm.
constexpr double kSmallestNs = 1e-3;
// Above the gap between the two speeds that the branch predictor can give one loop, about 25%.
constexpr double kInterrupted = 1.4;

// A history reads millions of slices, so these stay off the heap.
using Slices = boost::container::small_vector<std::size_t, 32>;

Slices all_slices(const Sample& sample) {
  Slices slices(sample.call_ns.size());
  std::iota(slices.begin(), slices.end(), 0);
  return slices;
}

// Which slice is the odd one is a matter of chance, so these loops have no branch to mispredict.
void keep_up_to(double most, Slices& slices, const std::vector<std::int64_t>& values) {
  std::size_t kept = 0;
  for (const std::size_t at : slices) {
    slices[kept] = at;
    kept += static_cast<std::size_t>(static_cast<double>(values[at]) <= most);
  }
  slices.resize(kept);
}

std::pair<double, double> range_of(const Slices& slices, const std::vector<std::int64_t>& values) {
  std::int64_t least = values[slices.front()];
  std::int64_t most = least;
  for (const std::size_t at : slices) {
    least = std::min(least, values[at]);
    most = std::max(most, values[at]);
  }
  return {static_cast<double>(least), static_cast<double>(most)};
}

// A process has several slices only where each is known to do the same work. One that took much
// longer than the others was therefore interrupted.
Slices uninterrupted(Slices slices, const std::vector<std::int64_t>& times) {
  // Mostly none is, and that shows without finding the median.
  if (const auto [least, most] = range_of(slices, times); most <= kInterrupted * least)
    return slices;
  const auto middle = slices.begin() + ((std::ssize(slices) - 1) / 2);
  std::ranges::nth_element(slices, middle, {}, [&](std::size_t at) { return times[at]; });
  keep_up_to(kInterrupted * static_cast<double>(times[*middle]), slices, times);
  return slices;
}

// The slices that ran at the process's best pace. Interrupted ones go first, since the only one at
// that pace would have nothing to be held against.
Slices at_best_pace(const Sample& sample) {
  if (sample.pace_ns.empty()) return all_slices(sample);
  Slices slices = uninterrupted(all_slices(sample), sample.call_ns);
  keep_up_to(kSamePace * range_of(slices, sample.pace_ns).first, slices, sample.pace_ns);
  return slices;
}

double mean_of(const Slices& slices, const std::vector<std::int64_t>& values) {
  double sum = 0;
  for (const std::size_t at : slices) sum += static_cast<double>(values[at]);
  return sum / static_cast<double>(slices.size());
}

// The empty loop is so short that one interrupt swamps it, so it is held against all of the slices.
double empty_ns(const Sample& sample, const Slices& paced) {
  const std::vector<std::int64_t>& times = sample.empty_ns;
  return std::min(mean_of(uninterrupted(paced, times), times),
                  kInterrupted * mean_of(uninterrupted(all_slices(sample), times), times));
}

ProcessCost cost_in(const Sample& sample) {
  const auto calls = static_cast<double>(sample.calls);
  const double all_calls = calls * static_cast<double>(sample.call_ns.size());
  const Slices paced = at_best_pace(sample);
  const Slices calling = uninterrupted(paced, sample.call_ns);
  ProcessCost cost{.round = {sample.run, sample.round},
                   .empty_ns = empty_ns(sample, paced) / calls,
                   .objects = static_cast<double>(sample.objects) / all_calls,
                   .driver_pace_ns = static_cast<double>(sample.driver_pace_ns),
                   .slices = sample.call_ns.size(),
                   .slices_left_out = sample.call_ns.size() - calling.size()};
  cost.ns = (mean_of(calling, sample.call_ns) / calls) - cost.empty_ns;
  if (sample.gc_ns) cost.gc_ns = static_cast<double>(*sample.gc_ns) / all_calls;
  if (!sample.pace_ns.empty()) {
    cost.pace_ns = mean_of(paced, sample.pace_ns);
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
    std::vector<double> times;
    for (const std::size_t at : uninterrupted(at_best_pace(sample), sample.call_ns))
      times.push_back(static_cast<double>(sample.call_ns[at]));
    const Location slices = plain_mean(times);
    if (slices.freedom == 0) continue;
    const double error = slices.standard_error / slices.centre;
    squares += error * error * (slices.freedom + 1) * slices.freedom;
    freedom += slices.freedom;
  }
  return freedom > 0 ? squares / freedom : 0;
}

}  // namespace supercall
