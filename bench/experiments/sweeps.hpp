#pragma once

#include <map>
#include <string>
#include <vector>

#include "bench/experiments/experiment.hpp"

// The default sweep's figures, from supercall and from the independent reference.
namespace supercall::bench {

// Nanoseconds per call, by mode ("nojit", "yjit") and then by depth.
using Costs = std::map<std::string, std::map<int, double>>;

// 0 to 50 by 5.
std::vector<int> default_depths();

// Ruby 4.0 in that mode.
Arguments ruby_in(const std::string& mode);

// `supercall run` on Ruby 4.0, printing CSV.
Command run_on_ruby(Arguments arguments);
Costs costs_in(const testing::Result& csv);

// One fresh process for each cell.
Costs reference_pass(const std::vector<std::string>& modes, const std::vector<int>& depths);

// Cell by cell, the geometric mean of the passes that had the core to themselves, if any did.
Costs typical(const std::vector<Costs>& passes);

// The interpreter's cost over YJIT's.
double ratio_at(const Costs& costs, int depth);

// The run-to-run standard deviation of the ratio, as a fraction; the median over depths from 5 on.
double ratio_spread(const std::vector<Costs>& runs);

// "1.2%".
std::string percent(double fraction);

}  // namespace supercall::bench
