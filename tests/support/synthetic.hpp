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

// As `run --ruby NAME::...` names them, with `modes` for each, and no cells yet.
Record builds_record(const std::vector<std::string>& builds, const std::vector<std::string>& modes);

using CostOf =
    std::function<double(const std::string& shape, const Executable& executable, int depth)>;
// Gives each of the record's executables twelve processes at each place. They scatter by `noise`.
void fill(Record& record, const std::vector<std::string>& shapes, const std::vector<int>& depths,
          const CostOf& cost, double noise = 0.01, std::uint64_t seed = 1);

// As if they were saved as m1.json, m2.json and so on.
Record merged(const std::vector<Record>& records);

// "fixed" and "trunk" on the `night`th day of 2027. Each of `cells` depths of one shape has a ratio
// that is 0.5% noisy; trunk's cost is `factor(depth)` times the fixed build's, and the machine is
// `slowness` times slower than at its best.
Record nightly_record(int night, int cells, const std::function<double(int depth)>& factor,
                      std::uint64_t seed, double slowness = 1);

}  // namespace supercall::testing
