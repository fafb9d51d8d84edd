#pragma once

#include <cstdint>
#include <random>
#include <vector>

#include "drivers/measure/plan.hpp"

namespace supercall {

enum class Demand : std::uint8_t {
  none,
  // Settled, but measured again since its process is there anyway.
  along,
  needed,
};

// One or more rounds of a batch. A round is a fresh process of each executable that takes part.
struct Wave {
  Batch* batch = nullptr;
  // By depth, then by executable.
  std::vector<std::vector<Demand>> demands;
  int first_round = 0;
  int rounds = 1;
};

// What a run's waves share.
struct Bench {
  Lineup* lineup = nullptr;
  Record* record = nullptr;
  Conditions conditions;
  std::mt19937_64 random;
  int cpu = -1;
};

// Starts and warms all of the wave's processes side by side. Then, with nothing else running, they
// take turns on one CPU. Samples and failures go into the cells. Returns the time spent waiting for
// a JIT's C compiler.
Clock::duration run_wave(const Wave& wave, Bench& bench);

}  // namespace supercall
