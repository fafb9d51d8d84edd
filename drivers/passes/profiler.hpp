#pragma once

#include "drivers/runtime/lineup.hpp"
#include "generators/shape.hpp"
#include "results/profile/profile.hpp"

// The two halves of a profile. Both throw MeasureError.
namespace supercall {

// What one turn of the calling loop executes. Needs no perf. Throws Uncountable.
InstructionCounts count_chain(Runtime& runtime, const Shape& shape, int depth);

struct Sampling {
  std::size_t processes = 0;
  // A JIT was on, but the loop ran in the interpreter.
  bool not_compiled = false;
};

// Samples the warm calling loop in several processes of the one executable. `profile` changes only
// if that works.
Sampling sample_chain(Profile& profile, Lineup& lineup, const Shape& shape, int depth,
                      const Log& log);

}  // namespace supercall
