#pragma once

#include <functional>
#include <vector>

#include "drivers/measure/plan.hpp"

namespace supercall {

// Measures until every cell is settled or the time limit is reached, though not before each has had
// two processes. The samples go into the record as they come, so it is whole if Interrupted is
// thrown. `progress` gets the fraction that is done.
void sweep(const Plan& plan, std::vector<Batch>& batches, Lineup& lineup, Record& record,
           const Log& log, const std::function<void(double)>& progress);

}  // namespace supercall
