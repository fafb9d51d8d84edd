#pragma once

#include <cstddef>
#include <span>
#include <vector>

// Where a noisy series moves from one level to another. docs/history.md gives the method.
namespace supercall {

// A logarithm, and the standard error that its own run gave it.
struct Observation {
  double value = 0;
  double error = 0;
};

// How much the observations of one level scatter, and from how much evidence.
struct Scatter {
  double variance = 0;
  double freedom = 0;
};

struct Step {
  // The first observation after it.
  std::size_t at = 0;
  double size = 0;
  // Half the width of its 95% interval.
  double margin = 0;
};

struct Steps {
  std::vector<Step> steps;
  // Single observations that left their level, with the next one back.
  std::vector<Step> blips;
  double last_level = 0;
  // Of this series alone.
  Scatter scatter;
};

// Steps of more than kMinimumEffect. The chance of one in a series that has none is at most `risk`.
// `typical` is what other series suggest of this one's scatter. The series must not be empty.
Steps find_steps(std::span<const Observation> series, double risk, const Scatter& typical = {});

Scatter scatter_of(std::span<const Observation> series);

// What these have in common. It counts for as much as they are alike.
Scatter typical_scatter(std::span<const Scatter> all);

}  // namespace supercall
