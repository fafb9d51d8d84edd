#include "drivers/measure/passes.hpp"

#include <algorithm>
#include <cmath>

#include "results/stats/cost.hpp"

namespace supercall {
namespace {

// The scatter that no pass can reduce. Processes differ by 2 to 4%, and one process's slices
// resemble each other.
constexpr double kBetweenProcesses = 0.05;
// A machine's noise changes, so older processes say little about it.
constexpr std::size_t kRecentProcesses = 10;
// A slice follows one that is discarded, and has its empty loop.
constexpr double kPassPerSlice = 2.5;

}  // namespace

// The optimum of two-stage sampling. It goes by earlier processes alone: taking slices until they
// agree would favour the speed that a loop happened to start at.
int passes_worth_taking(std::span<const Slot> slots, double start_ns) {
  double within = 0;
  double pass_ns = 0;
  for (const Slot& slot : slots) {
    if (!slot.runnable() || slot.cell->samples.empty()) continue;
    const std::span samples(slot.cell->samples);
    within += slice_variance(samples.last(std::min(samples.size(), kRecentProcesses)));
    pass_ns += kPassPerSlice * static_cast<double>(samples.back().calls) * slot.calibration.turn_ns;
  }
  if (pass_ns <= 0) return kFewestPasses;
  const double best = std::sqrt(within * start_ns / pass_ns) / kBetweenProcesses;
  return static_cast<int>(std::clamp<double>(std::round(best), kFewestPasses, kMostPasses));
}

}  // namespace supercall
