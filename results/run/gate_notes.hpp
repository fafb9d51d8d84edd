#pragma once

#include <string>
#include <vector>

#include "results/stats/analysis.hpp"

// What --fail-if-slower made of a run.
namespace supercall {

// In one line. The record must have a gate.
std::string gate_answer(const Analysis& analysis);

// The cells that keep it from passing, the slowest first, a line each.
std::vector<std::string> gate_cells(const Analysis& analysis);

}  // namespace supercall
