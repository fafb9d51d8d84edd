#pragma once

#include <functional>
#include <vector>

#include "drivers/process/host.hpp"
#include "drivers/schedule/plan.hpp"

namespace supercall {

// What a sweep takes from the world besides its workers.
struct Surroundings {
  Log log;
  // Gets the fraction that is done.
  std::function<void(double)> progress = [](double) {};
  std::vector<int> cpus = separate_cpus();
  std::function<Clock::time_point()> now = Clock::now;
};

// Measures until every cell is settled or the time limit is reached, though not before each has had
// two processes. The samples go into the record as they come, so it is whole if Interrupted is
// thrown.
void sweep(const Plan& plan, const std::vector<Group>& groups, Lineup& lineup, Record& record,
           const Surroundings& surroundings);

}  // namespace supercall
