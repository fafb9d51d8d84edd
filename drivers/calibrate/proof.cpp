#include "drivers/calibrate/proof.hpp"

#include <algorithm>

#include "drivers/calibrate/choices.hpp"

namespace supercall {

std::vector<Order> readings(int depth, std::int64_t lead, std::int64_t turns) {
  return {kReadings, Order{.depth = depth, .repeats = 2, .lead = lead, .turns = turns}};
}

double empty_turn_ns(std::span<const Timing> timings, std::int64_t turns) {
  return static_cast<double>(std::ranges::min(timings, {}, &Timing::empty_ns).empty_ns -
                             std::ranges::min(timings, {}, &Timing::call_ns).call_ns) /
         static_cast<double>(turns);
}

void InterpretedTurn::add(double ns) {
  latest_ns = ns;
  if (fastest_ns <= 0 || ns < fastest_ns) fastest_ns = ns;
}

// Each test uses the figure that a change in the machine's speed cannot make it pass with.
bool InterpretedTurn::rules_out(double ns) const {
  return ns * kUnlikeInterpreted < fastest_ns || ns > kUnlikeInterpreted * latest_ns;
}

}  // namespace supercall
