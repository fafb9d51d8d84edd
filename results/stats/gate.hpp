#pragma once

#include <cstddef>
#include <cstdint>

#include "results/stats/comparison.hpp"

namespace supercall {

// In rising order of what decides a whole run.
enum class Gate : std::uint8_t {
  exempt,      // not gated, unsupported, or too fast to compare
  clear,       // surely not slower by more than the limit
  undecided,   // more processes could tell
  unmeasured,  // failed, or not compiled
  slower,      // surely slower by more than the limit
};

// What --fail-if-slower asks of one comparison.
struct GateTerms {
  double limit = 0;
  // How many comparisons share the risk.
  std::size_t cells = 1;
  // It is not clear with fewer pairs than this.
  std::size_t processes = 0;
};

// It may be asked again after every process: over all cells and all looks, each kind of wrong
// answer has a chance of at most 1%.
Gate judge(const Cost& subject, const Cost& baseline, const Comparison& comparison,
           const GateTerms& terms);

}  // namespace supercall
