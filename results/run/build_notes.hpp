#pragma once

#include <string>
#include <vector>

#include "results/stats/analysis.hpp"

// What the executables of a run are.
namespace supercall {

// Each one's Ruby and JIT, and its machine if that is another.
std::vector<std::string> describe_builds(const Record& record);

// What sets compared builds apart besides their source: the C compiler and its flags, the machine,
// and having been measured in separate runs.
std::vector<std::string> build_notes(const Analysis& analysis);

}  // namespace supercall
