#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "results/model/record.hpp"
#include "results/stats/location.hpp"
#include "results/stats/process_cost.hpp"

namespace supercall {

// Subtracting the empty loop cannot resolve less.
constexpr double kResolutionNs = 1;

enum class Status : std::uint8_t { ok, imprecise, too_fast, not_compiled, unsupported, failed };

// As outputs spell it: "too-fast".
std::string_view name_of(Status status);

// A figure with its 95% interval. One process gives a value alone, and a bound is one end alone.
struct Estimate {
  std::optional<double> value;
  std::optional<double> low;
  std::optional<double> high;

  // From the location of logarithms.
  static Estimate of_logarithm(const Location& location);
  // Whether both ends are within that fraction of the value.
  [[nodiscard]] bool within(double precision) const;
};

// The fewest processes that make the cell `ok`.
std::size_t required_processes(const Cell& cell);

// What one call costs in one cell.
struct Cost {
  const Cell* cell = nullptr;
  Status status = Status::failed;
  // Why it failed or is unsupported.
  std::string cause;
  Estimate ns;
  // Of the logarithms of the processes' costs; set where ns.value is.
  Location logarithm;
  // The processes behind the figure, in the order of their rounds.
  std::vector<ProcessCost> processes;
  // Those that are not, because the machine was at fault.
  std::vector<ProcessCost> left_out;
  std::optional<double> objects_per_call;
  // The collector's share of the cost, where Ruby tells it.
  std::optional<double> gc_share;

  // Whether it has a figure that can enter a ratio.
  [[nodiscard]] bool measured() const {
    return status == Status::ok || status == Status::imprecise;
  }
  [[nodiscard]] bool has_enough_processes() const {
    return processes.size() >= required_processes(*cell);
  }
};

// From its process_costs(), without those of the rounds `left_out`. A measured cell comes back
// `imprecise`: whether it is `ok` depends on its ratios too.
Cost cost_of(const Cell& cell, const std::vector<ProcessCost>& processes,
             const std::set<RoundId>& left_out = {});

}  // namespace supercall
