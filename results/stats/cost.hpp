#pragma once

#include <compare>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "results/model/record.hpp"
#include "results/stats/location.hpp"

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

struct ProcessCost {
  // The run and the round.
  std::pair<int, int> pair;
  double ns = 0;
  // Left out of its cell's figure.
  bool disturbed = false;

  [[nodiscard]] double logarithm() const;
};

// What one call costs in one cell.
struct Cost {
  const Cell* cell = nullptr;
  Status status = Status::failed;
  // Why it failed or is unsupported.
  std::string cause;
  Estimate ns;
  // Of the logarithms of the processes' costs; set where ns.value is.
  Location logarithm;
  // The processes behind the figure, in the order of their pairs.
  std::vector<ProcessCost> processes;
  std::optional<double> objects_per_call;

  // Whether it has a figure that can enter a ratio.
  [[nodiscard]] bool measured() const {
    return status == Status::ok || status == Status::imprecise;
  }
  [[nodiscard]] std::size_t required_processes() const {
    return cell->expensive_start ? kMinExpensiveProcesses : kMinProcesses;
  }
  [[nodiscard]] bool has_enough_processes() const {
    return processes.size() >= required_processes();
  }
};

// How a process's slices scatter round their own mean, as a fraction of it, squared.
double slice_variance(std::span<const Sample> samples);

// A measured cell comes back `imprecise`: whether it is `ok` depends on its ratios too.
Cost cost_of(const Cell& cell);

}  // namespace supercall
