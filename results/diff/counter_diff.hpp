#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/diff/survey.hpp"
#include "results/model/counter_families.hpp"

// Which counters moved. The results point into the survey.
namespace supercall {

struct CounterFilter {
  // A fraction.
  double threshold = 0.05;
  double minimum = 100;
  // Rows for each family and benchmark; 0 for all.
  std::size_t limit = 10;
  // Also the counters of a build that has none to be compared with.
  bool with_lone_builds = false;

  [[nodiscard]] bool moved(double from, double to, CounterUnit unit) const;
};

// As a fraction; empty where either is unknown, or `from` is 0 and `to` is not.
std::optional<double> relative_change(std::optional<double> from, std::optional<double> to);

struct CounterRow {
  std::string_view key;
  CounterUnit unit = CounterUnit::count;
  // For each of the builds; empty where it is unknown.
  std::vector<std::optional<double>> values;
};

// One family's counters on one benchmark, the largest change first.
struct CounterBlock {
  const Entrant* entrant = nullptr;
  std::vector<CounterRow> rows;
  // How many more the limit cut off.
  std::size_t cut = 0;
};

struct CounterSection {
  const CounterFamily* family = nullptr;
  // The baseline, then those that are compared with it.
  std::vector<std::size_t> builds;
  std::vector<CounterBlock> blocks;
};

// The builds whose counters can be compared, each list starting with its baseline. Only one JIT's
// counters go together, so where a build's baseline has none or another JIT's, the first of its
// rivals that has the same stands in. A build that is left over is alone in its list.
std::vector<std::vector<std::size_t>> counter_groups(const Survey& survey, const Entrant& entrant);

std::vector<CounterSection> diff_counters(const Survey& survey, const CounterFilter& filter);

// What part of the build's sends that counter is, if it counts sends.
std::optional<double> share_of_sends(const Outcome& outcome, std::string_view key);

}  // namespace supercall
