#pragma once

#include <optional>
#include <string>
#include <vector>

#include "bench/experiments/experiment.hpp"
#include "results/stats/analysis.hpp"

// Holding supercall's cells to long plain loops that run next to them.
namespace supercall::bench {

struct PlainLoop {
  // Ruby that sets LOOP, which takes RECEIVER, a count of calls and one of empty turns.
  std::string code;
  int receivers = 1;
  double seconds = 0;
  bool gems = false;
};

// The second half of one.
struct LongRun {
  struct Stretch {
    double calls = 0;
    double ns = 0;
    double pace_ns = 0;
  };
  std::vector<Stretch> stretches;

  // The cell's cost over this loop's, by the stretches in which the machine had the pace that it
  // had for the cell. Empty unless those are a fair part of the loop.
  [[nodiscard]] std::optional<double> ratio_of(const Cost& cost) const;
};

LongRun long_run(const PlainLoop& loop, const std::string& mode);

// Of `supercall run ARGUMENTS`, whatever its exit status.
Record record_of(Arguments arguments);

// The cells' departures from what they should be.
class Errors {
 public:
  Errors(double median_target, double worst_target)
      : median_target_(median_target), worst_target_(worst_target) {}

  // One pass of one cell; without a `ratio`, the long loop never met the cell's pace.
  void add(const std::string& cell, const Cost& cost, std::optional<double> ratio);
  // A cell's error is the median of its passes. Those on a slowed machine have a row of their own:
  // there, one pace goes with costs that differ by a quarter.
  [[nodiscard]] Table table(const std::string& title) const;

 private:
  double median_target_;
  double worst_target_;
  struct Pass {
    std::string cell;
    double pace_ns = 0;
    std::optional<double> ratio;
  };
  std::vector<Pass> passes_;
};

}  // namespace supercall::bench
