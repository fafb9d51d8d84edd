#pragma once

#include <vector>

#include "drivers/cli/definition.hpp"
#include "drivers/measure/plan.hpp"

namespace supercall {

// --perf-stat and --perf-record.
class PerfOptions {
 public:
  std::vector<Option> options() { return {}; }
  // After parsing.
  void complete() {}
  // Before anything is measured.
  void check(Lineup& /*lineup*/) const {}
  // After the timing.
  void run(const Plan& /*plan*/, std::vector<Batch>& /*batches*/, Lineup& /*lineup*/,
           Record& /*record*/, const Log& /*log*/) const {}
};

}  // namespace supercall
