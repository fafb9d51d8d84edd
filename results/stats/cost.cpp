#include "results/stats/cost.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "results/text/units.hpp"

namespace supercall {
namespace {

// Stands in for a cost of 0 or less under a logarithm, in a process that is then left out.
constexpr double kSmallestNs = 1e-3;
// Above the gap between the two speeds that the branch predictor can give one loop, about 25%.
constexpr double kDisturbedSlice = 1.4;
// Two loops of equal work can differ this much by their alignment alone.
constexpr double kLoopTolerance = 0.25;

// An interrupt can only lengthen a slice, and it hits few of them.
Location undisturbed(const std::vector<std::int64_t>& times) {
  std::vector<double> kept(times.begin(), times.end());
  const double longest = kDisturbedSlice * median(kept);
  std::erase_if(kept, [&](double time) { return time > longest; });
  return plain_mean(kept);
}

double per_call(const Sample& sample) {
  return (undisturbed(sample.call_ns).centre - undisturbed(sample.empty_ns).centre) /
         static_cast<double>(sample.calls);
}

double empty_turn_ns(const Cell& cell) {
  std::vector<double> turns;
  turns.reserve(cell.samples.size());
  for (const Sample& sample : cell.samples) {
    turns.push_back(undisturbed(sample.empty_ns).centre / static_cast<double>(sample.calls));
  }
  return median(std::move(turns));
}

// For a cell whose cost cannot be told from 0.
void bound(Cost& cost, const Location& linear) {
  const double high = linear.centre + (linear.freedom > 0 ? margin95(linear) : 0);
  if (high < -std::max(kResolutionNs, kLoopTolerance * empty_turn_ns(*cost.cell))) {
    cost.status = Status::failed;
    cost.cause = fmt::format("the empty loop measured slower than the calling loop, by {} a turn",
                             format_nanoseconds(-linear.centre));
    return;
  }
  if (cost.status != Status::not_compiled) cost.status = Status::too_fast;
  cost.ns.high = std::max(kResolutionNs, high);
}

}  // namespace

std::string_view name_of(Status status) {
  constexpr std::array<std::string_view, 6> kNames{"ok",           "imprecise",   "too-fast",
                                                   "not-compiled", "unsupported", "failed"};
  return kNames.at(static_cast<std::size_t>(status));
}

Estimate Estimate::of_logarithm(const Location& location) {
  Estimate estimate{.value = std::exp(location.centre)};
  if (location.freedom > 0) {
    const double half_width = margin95(location);
    estimate.low = std::exp(location.centre - half_width);
    estimate.high = std::exp(location.centre + half_width);
  }
  return estimate;
}

bool Estimate::within(double precision) const {
  return value && high && *high <= *value * (1 + precision);
}

double ProcessCost::logarithm() const { return std::log(std::max(ns, kSmallestNs)); }

double slice_variance(std::span<const Sample> samples) {
  double squares = 0;
  double freedom = 0;
  for (const Sample& sample : samples) {
    const Location slices = undisturbed(sample.call_ns);
    if (slices.freedom == 0) continue;
    const double error = slices.standard_error / slices.centre;
    squares += error * error * (slices.freedom + 1) * slices.freedom;
    freedom += slices.freedom;
  }
  return freedom > 0 ? squares / freedom : 0;
}

Cost cost_of(const Cell& cell) {
  if (!cell.unsupported.empty()) return {&cell, Status::unsupported, cell.unsupported};
  if (!cell.failure.empty()) return {&cell, Status::failed, cell.failure};
  if (cell.samples.empty()) return {&cell, Status::failed, "the run ended before it was measured"};

  // Compiled and interpreted processes are never mixed: the majority stands for the cell.
  const bool not_compiled =
      2 * std::ranges::count(cell.samples, true, &Sample::not_compiled) > std::ssize(cell.samples);
  Cost cost{&cell, not_compiled ? Status::not_compiled : Status::imprecise};
  std::vector<double> costs;
  std::vector<double> logarithms;
  std::vector<double> objects;
  for (const Sample& sample : cell.samples) {
    if (sample.not_compiled != not_compiled) continue;
    costs.push_back(per_call(sample));
    cost.processes.push_back({{sample.run, sample.round}, costs.back()});
    logarithms.push_back(cost.processes.back().logarithm());
    objects.push_back(static_cast<double>(sample.objects) / static_cast<double>(sample.calls) /
                      static_cast<double>(sample.call_ns.size()));
  }
  std::ranges::sort(cost.processes, {}, &ProcessCost::pair);
  cost.objects_per_call = median(std::move(objects));

  const auto at_zero = std::ranges::count_if(costs, [](double ns) { return ns <= 0; });
  const std::vector<double> kept = without_disturbed(std::move(logarithms));
  const auto [lowest, highest] = std::ranges::minmax(kept);
  for (ProcessCost& process : cost.processes)
    process.disturbed = process.logarithm() < lowest || process.logarithm() > highest;
  const Location logarithm = plain_mean(kept);
  if (at_zero > std::ssize(costs) - std::ssize(kept) ||
      std::exp(logarithm.centre) < kResolutionNs) {
    bound(cost, plain_mean(costs));
  } else {
    cost.logarithm = logarithm;
    cost.ns = Estimate::of_logarithm(logarithm);
  }
  return cost;
}

}  // namespace supercall
