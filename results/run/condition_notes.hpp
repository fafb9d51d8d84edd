#pragma once

#include <string>
#include <vector>

#include "results/stats/analysis.hpp"

namespace supercall {

// Under what conditions a run's figures hold: the heap, the machine's speed, and what was left out
// on account of the machine.
std::vector<std::string> condition_notes(const Analysis& analysis);

}  // namespace supercall
