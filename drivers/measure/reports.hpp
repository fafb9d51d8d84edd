#pragma once

#include <vector>

#include "drivers/runtime/lineup.hpp"
#include "generators/workload.hpp"

namespace supercall {

// Runs each benchmark-ips or ruby-bench script once on each executable, and puts a job for each of
// its reports in its place. One that makes none is a plain program. What went wrong on the way is
// added to `errors`.
void list_reports(std::vector<Workload>& workloads, Lineup& lineup,
                  std::vector<std::string>& errors);

}  // namespace supercall
