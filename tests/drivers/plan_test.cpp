#include "drivers/measure/plan.hpp"

#include <array>

#include "tests/support/catch.hpp"

namespace supercall::testing {
namespace {

// The calls in each one's slices afterwards.
std::vector<std::int64_t> aligned(const Calibration& first, const Calibration& second) {
  std::array<Cell, 2> cells;
  std::array slots{Slot{&cells.front(), first}, Slot{&cells.back(), second}};
  align_calls(slots);
  return {slots[0].calibration.calls, slots[1].calibration.calls};
}

TEST_CASE("a job's calls are aligned to the most that any needs, where that is affordable") {
  using Calls = std::vector<std::int64_t>;
  const Calibration collecting{.turn_ns = 1'000, .calls = 8'000, .collects = true};
  CHECK(aligned(collecting, {.turn_ns = 600, .calls = 300'000, .collects = true}) ==
        Calls{300'000, 300'000});
  CHECK(aligned(collecting, {.turn_ns = 500, .calls = 600}) == Calls{8'000, 8'000});
  CHECK(aligned(collecting, {.turn_ns = 1e6, .calls = 1}) == Calls{8'000, 1});
  CHECK(aligned({.turn_ns = 5e6, .calls = 2, .collects = true}, {.turn_ns = 100, .calls = 3'000}) ==
        Calls{2, 3'000});
  CHECK(aligned({.turn_ns = 500, .calls = 600}, {.turn_ns = 100, .calls = 3'000}) ==
        Calls{600, 3'000});
}

}  // namespace
}  // namespace supercall::testing
