#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "results/model/record.hpp"
#include "results/stats/location.hpp"

// From one process's slices to what a call cost in it.
namespace supercall {

// Paces within this factor are one speed of the machine. A clock's own wandering is under a tenth,
// and work on the core's other thread adds a half or more.
constexpr double kSamePace = 1.15;

// The run and the round. Processes that share both are partners.
using RoundId = std::pair<int, int>;

// All of its figures are for one call.
struct ProcessCost {
  RoundId round;
  // With the empty turn subtracted, and that turn.
  double ns = 0;
  double empty_ns = 0;
  double objects = 0;
  std::optional<double> gc_ns;
  // The machine's, during the slices that count and at its slowest; 0 if it was not recorded.
  double pace_ns = 0;
  double worst_pace_ns = 0;
  double driver_pace_ns = 0;
  std::size_t slices = 0;
  std::size_t slices_left_out = 0;

  [[nodiscard]] double logarithm() const;
};

// In the order of their rounds. None if the cell failed.
std::vector<ProcessCost> process_costs(const Cell& cell);

// How a process's slices scatter round their own mean, as a fraction of it, squared.
double slice_variance(std::span<const Sample> samples);

std::vector<double> values_of(const std::vector<ProcessCost>& processes, auto member) {
  std::vector<double> values(processes.size());
  std::ranges::transform(processes, values.begin(), std::identity{}, member);
  return values;
}

double median_of(const std::vector<ProcessCost>& processes, auto member) {
  return median(values_of(processes, member));
}

}  // namespace supercall
