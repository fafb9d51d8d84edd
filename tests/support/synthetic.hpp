#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "results/model/record.hpp"

// Records with known answers.
namespace supercall::testing {

// One process in which a call cost `ns`, over an empty turn of 10 ns.
Sample sample_costing(double ns, int round);

// A cell with one process for each cost.
Cell cell_costing(const std::string& executable, int depth, const std::vector<double>& costs);

// "nojit" and, compared with it, "yjit", with no cells yet in its one benchmark.
Record two_executables(const std::string& id = "run");

// The same with twelve processes a cell, each within a percent or two of `cost(executable, depth)`.
Record sweep_costing(const std::vector<int>& depths,
                     const std::function<double(const std::string&, int)>& cost,
                     std::uint64_t seed = 1);

}  // namespace supercall::testing
