#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "drivers/worker/requests.hpp"

// Telling compiled code from interpreted by the time of an empty turn, in the very method that is
// timed. Each function takes the timings of readings().
namespace supercall {

// Orders that time a depth's empty loop, after `lead` calls.
std::vector<Order> readings(int depth, std::int64_t lead, std::int64_t turns);

double empty_turn_ns(std::span<const Timing> timings, std::int64_t turns);

// What an empty turn takes in one process's interpreter.
struct InterpretedTurn {
  double fastest_ns = 0;
  double latest_ns = 0;

  void add(double ns);
  // Whether an empty turn that takes `ns` cannot have been interpreted.
  [[nodiscard]] bool rules_out(double ns) const;
};

}  // namespace supercall
