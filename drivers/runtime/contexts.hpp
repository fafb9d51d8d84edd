#pragma once

#include <span>

#include "drivers/runtime/lineup.hpp"
#include "generators/workload.hpp"

namespace supercall {

// Makes a build of each build in each of the jobs' contexts. The builds themselves stay only if
// some job has none. A context that switches a JIT on is that one executable. Throws InputError if
// that would be too many.
void add_contexts(Lineup& lineup, std::span<const Workload> workloads);

}  // namespace supercall
