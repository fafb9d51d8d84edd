#pragma once

#include <string>
#include <vector>

#include "results/stats/analysis.hpp"

// What must be said beside a run's tables.
namespace supercall {

// Each cause of failure once, with the cells that it hit, and the other errors. These can run to
// several lines.
std::vector<std::string> failures(const Analysis& analysis);

// What to doubt about the whole run: an unfit build, a ratio across machines, unsteadiness.
std::vector<std::string> warnings(const Analysis& analysis);

// Those, then what holds for single cells, how to read the marks, and the number of processes.
std::vector<std::string> run_notes(const Analysis& analysis);

// Names what was timed by its first call alone; empty if nothing was.
std::string once_note(const Analysis& analysis);

}  // namespace supercall
