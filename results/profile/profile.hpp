#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "results/profile/code_map.hpp"
#include "results/profile/instruction_counts.hpp"

namespace supercall {

struct Weight {
  std::int64_t samples = 0;
  double ns = 0;
};

// Where one chain's loop spends its instructions and its time.
struct Profile {
  // For one call. Empty if they were not counted.
  InstructionCounts counts;
  // How many the samples cover; 1 without samples.
  std::int64_t calls = 1;
  std::map<Origin, Weight> weights;
  // Whether the JIT's map names instructions. Otherwise it names methods, if there is one.
  bool by_instruction = false;
};

// The fields that add_samples needs from `perf script`.
constexpr const char* kScriptFields = "pid,period,ip,sym,dso";

// Adds the samples of a clock event. `maps` has the text of each process's perf map, by pid.
void add_samples(Profile& profile, std::string_view script, const std::map<int, std::string>& maps);

}  // namespace supercall
