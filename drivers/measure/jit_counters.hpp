#pragma once

#include <vector>

#include "drivers/measure/plan.hpp"

namespace supercall {

inline void record_jit_counters(const Plan& /*plan*/, std::vector<Batch>& /*batches*/,
                                Lineup& /*lineup*/, Record& /*record*/) {}

}  // namespace supercall
