#include "results/stats/cost.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "results/text/units.hpp"

namespace supercall {
namespace {

// Two loops of equal work can differ this much by their alignment alone.
constexpr double kLoopTolerance = 0.25;

// For a cell whose cost cannot be told from 0.
void bound(Cost& cost, const Location& linear) {
  const double high = linear.centre + (linear.freedom > 0 ? margin95(linear) : 0);
  if (high < -std::max(kResolutionNs,
                       kLoopTolerance * median_of(cost.processes, &ProcessCost::empty_ns))) {
    cost.status = Status::failed;
    cost.cause = fmt::format("the empty loop measured slower than the calling loop, by {} a turn",
                             format_nanoseconds(-linear.centre));
    return;
  }
  if (cost.status != Status::not_compiled) cost.status = Status::too_fast;
  cost.ns.high = std::max(kResolutionNs, high);
}

void add_allocation(Cost& cost) {
  cost.objects_per_call = median_of(cost.processes, &ProcessCost::objects);
  if (!cost.ns.value || !std::ranges::all_of(cost.processes, [](const ProcessCost& it) {
        return it.gc_ns.has_value();
      }))
    return;
  double collecting = 0;
  double all = 0;
  for (const ProcessCost& process : cost.processes) {
    collecting += process.gc_ns.value_or(0);
    all += process.ns;
  }
  cost.gc_share = std::min(1.0, collecting / all);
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

std::size_t required_processes(const Cell& cell) {
  return cell.expensive_start ? kMinExpensiveProcesses : kMinProcesses;
}

Cost cost_of(const Cell& cell, const std::vector<ProcessCost>& processes,
             const std::set<RoundId>& left_out) {
  if (!cell.unsupported.empty()) return {&cell, Status::unsupported, cell.unsupported};
  if (!cell.failure.empty()) return {&cell, Status::failed, cell.failure};
  if (cell.samples.empty()) return {&cell, Status::failed, "the run ended before it was measured"};

  // A few processes that the JIT did not compile are how that build behaves, and count.
  const bool not_compiled =
      2 * std::ranges::count(cell.samples, true, &Sample::not_compiled) > std::ssize(cell.samples);
  Cost cost{&cell, not_compiled ? Status::not_compiled : Status::imprecise};
  for (const ProcessCost& process : processes)
    (left_out.contains(process.round) ? cost.left_out : cost.processes).push_back(process);

  const std::vector<double> costs = values_of(cost.processes, &ProcessCost::ns);
  const Location logarithm = plain_mean(values_of(cost.processes, &ProcessCost::logarithm));
  if (std::ranges::min(costs) <= 0 || std::exp(logarithm.centre) < kResolutionNs) {
    bound(cost, plain_mean(costs));
  } else {
    cost.logarithm = logarithm;
    cost.ns = Estimate::of_logarithm(logarithm);
  }
  add_allocation(cost);
  return cost;
}

}  // namespace supercall
