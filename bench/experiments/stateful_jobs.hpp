#pragma once

#include <cstdint>

#include "generators/job.hpp"

namespace supercall::bench {

struct StatefulJob {
  // With SLOW in the environment, its steady calls do at least a fifth more work.
  Job job;
  bool settles = true;
};

// The kinds take turns by `seed`, and sizes are drawn over three orders of magnitude.
StatefulJob stateful_job(std::uint64_t seed);

}  // namespace supercall::bench
