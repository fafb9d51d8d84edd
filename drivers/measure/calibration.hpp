#pragma once

#include <cstddef>

#include "drivers/schedule/scheduler.hpp"

namespace supercall {

// Gives each of the group's runnable cells a recipe, or a failure, by a process of each executable
// that is no sample. `attempt` counts the recipes before that did not agree with their witnesses.
void calibrate(const Group& group, Lineup& lineup, const Budget& budget, std::size_t attempt = 0);

}  // namespace supercall
