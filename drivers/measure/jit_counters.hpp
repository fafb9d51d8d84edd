#pragma once

#include <vector>

#include "drivers/measure/plan.hpp"

namespace supercall {

// Gives each measured cell of a JIT what that JIT counts during the calls alone, in a process of
// its own, since counting slows the code. A pass that fails goes into the record's errors.
void record_jit_counters(const Plan& plan, std::vector<Batch>& batches, Lineup& lineup,
                         Record& record);

}  // namespace supercall
