#pragma once

#include <cstddef>
#include <cstdint>

#include "results/stats/comparison.hpp"

namespace supercall {

// In rising order of what decides a whole run.
enum class Gate : std::uint8_t {
  exempt,      // not gated, or unsupported
  clear,       // surely not slower by more than the limit, or too fast to tell
  undecided,   // more processes could tell
  unmeasured,  // failed, or not compiled
  slower,      // surely slower by more than the limit
};

// Judges one of `cells` comparisons against --fail-if-slower. It may be asked again after every
// process: over all cells and all looks, each kind of wrong answer has a chance of at most 1%.
Gate judge(const Cost& subject, const Cost& baseline, const Comparison& comparison, double limit,
           std::size_t cells);

}  // namespace supercall
