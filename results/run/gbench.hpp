#pragma once

#include <string>

#include "results/stats/analysis.hpp"

namespace supercall {

// Google Benchmark's JSON: "SHAPE/EXECUTABLE/DEPTH", with a repetition for each process.
std::string render_gbench(const Analysis& analysis);

}  // namespace supercall
