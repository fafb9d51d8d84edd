#pragma once

#include "drivers/passes/runner.hpp"

namespace supercall {

// Gives each measured cell of a JIT what that JIT counts during the calls alone, in a process of
// its own, since counting slows the code. A pass that fails goes into the record's errors.
void record_jit_counters(const TimedRun& timed);

}  // namespace supercall
