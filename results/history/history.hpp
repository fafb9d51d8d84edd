#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include "results/history/timelines.hpp"
#include "results/stats/gate.hpp"

namespace supercall {

// Where one cell changed.
struct Change {
  const Timeline* timeline = nullptr;
  // The last entry before it that can be compared, and the first after.
  const Entry* before = nullptr;
  const Entry* after = nullptr;
  // The cost after over the cost before.
  Estimate cost;
  // Whether that is of machine instructions, and not of time.
  bool of_instructions = false;
  // No later record has confirmed it yet.
  bool newest_only = false;

  [[nodiscard]] double factor() const { return cost.value.value_or(1); }
};

// What --fail-if-slower makes of one of the newest record's cells.
struct GatedCell {
  const Timeline* timeline = nullptr;
  Gate gate = Gate::exempt;
  // Its cost over that of the nights before.
  double factor = 1;
  bool of_instructions = false;
};

// Its parts point into each other.
struct History {
  // There must be a night.
  History(std::vector<Night> all_nights, std::optional<double> limit);
  History(const History&) = delete;
  History& operator=(const History&) = delete;
  History(History&&) = delete;
  History& operator=(History&&) = delete;
  ~History() = default;

  // The oldest first.
  std::vector<Night> nights;
  std::vector<Timeline> timelines;
  // The newest first, and within a night the largest.
  std::vector<Change> changes;
  // Nights that stood out once, with the next one back at the old level.
  std::vector<Change> blips;
  // Files that were passed over, with why.
  std::vector<std::string> skipped;

  std::optional<double> fail_if_slower;
  // The worst first.
  std::vector<GatedCell> gated;
  Gate gate = Gate::exempt;
};

}  // namespace supercall
