#pragma once

#include <string>
#include <vector>

#include "results/stats/analysis.hpp"

// What must be said beside a run's tables.
namespace supercall {

// Each Ruby's description, and the machine.
std::vector<std::string> describe_builds(const Record& record);

// Each cause of failure once, with the cells that it hit, and the other errors. These can run to
// several lines.
std::vector<std::string> failures(const Analysis& analysis);

// What to doubt about the whole run: an unfit build, a ratio across machines, unsteadiness.
std::vector<std::string> warnings(const Analysis& analysis);

// Those, then how to read the marks, the number of processes, and the gate's answer.
std::vector<std::string> run_notes(const Analysis& analysis);

// The gate's answer with the cells that decide it, a line each; empty without --fail-if-slower.
std::vector<std::string> gate_notes(const Analysis& analysis);

}  // namespace supercall
