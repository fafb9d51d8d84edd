#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "results/model/record.hpp"

// Who is compared with whom. Nothing else decides that.
namespace supercall {

// Two executables that are compared, by their places.
struct Pairing {
  std::size_t subject = 0;
  std::size_t baseline = 0;
  // Whether this is the subject's own baseline. The others are shown beside it: the same mode of
  // the build that it is held against, its build's interpreter, and for the native floor each JIT.
  bool primary = false;
  // Whether --fail-if-slower judges it. A subject has at most one such.
  bool gated = false;
  bool within_build = false;
  bool operator==(const Pairing&) const = default;
};

// Every comparison, in the order of the subjects.
//
// `chosen` is --baseline. An executable's name compares everything with it, and a build's name
// compares mode by mode. Without it, executables keep the baselines that they have. Where none
// of those links two builds, later builds are compared with the first.
//
// Throws InputError if nothing has that name.
std::vector<Pairing> pair_up(const std::vector<Executable>& executables,
                             const std::string& chosen = "");

// Writes that into the executables, after which pair_up() needs no `chosen` to give the same.
void choose_baselines(std::vector<Executable>& executables, const std::string& chosen = "");

// Throws InputError unless --versus names one of these, and there is another.
void require_benchmark(const std::string& versus, const std::vector<std::string>& names);

// Compares every other benchmark with the one of that name.
void choose_versus(std::vector<Benchmark>& benchmarks, const std::string& chosen);

}  // namespace supercall
