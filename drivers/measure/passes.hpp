#pragma once

#include <span>

#include "drivers/measure/plan.hpp"

namespace supercall {

// The branch predictor settles differently each time that it comes back to a loop, so several short
// visits tell more than one long one.
constexpr int kFewestPasses = 3;
constexpr int kMostPasses = 30;

// How often to time one depth in the next round, for the narrowest interval in the least time.
// `slots` are its cells, and `start_ns` is its share of what starting a round takes.
int passes_worth_taking(std::span<const Slot> slots, double start_ns);

}  // namespace supercall
