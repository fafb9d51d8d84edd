#pragma once

#include <optional>
#include <random>
#include <span>
#include <string>
#include <vector>

#include "drivers/schedule/scheduler.hpp"

namespace supercall {

// What one process gave for one cell.
struct Outcome {
  Cell* cell = nullptr;
  std::size_t executable = 0;
  // Neither is set if another loop ended the process.
  std::optional<Sample> sample;
  std::string failure;
  std::vector<std::string> notes;
  // What the process took to be ready, without the other benchmarks' share of that; and whether it
  // was held to its round's CPU.
  Clock::duration start{};
  bool pinned = false;
};

// Starts and warms all of the rounds' processes side by side, by their cells' recipes. Then each
// round has one CPU, on which its processes run their pieces one after another.
std::vector<Outcome> run_rounds(const Rounds& rounds, std::span<const Group> groups, Lineup& lineup,
                                const Budget& budget, std::mt19937_64& random);

}  // namespace supercall
