#include "drivers/measure/passes.hpp"

#include "tests/support/catch.hpp"

namespace supercall::testing {
namespace {

// Slices of 100 calls, with the given times in each process.
int passes_after(const std::vector<std::vector<std::int64_t>>& processes, double start_ns) {
  Cell cell;
  for (const std::vector<std::int64_t>& times : processes)
    cell.samples.push_back({.calls = 100, .call_ns = times});
  const std::vector<Slot> slots{{&cell, {.turn_ns = 200}}};
  return passes_worth_taking(slots, start_ns);
}

TEST_CASE("a depth gets more passes only if its slices scatter and a start costs more") {
  const std::vector<std::int64_t> steady{20'000, 20'100, 19'900};
  const std::vector<std::int64_t> scattered{18'000, 20'000, 22'000};
  CHECK(passes_after({}, 5e6) == kFewestPasses);
  CHECK(passes_after({steady}, 5e6) == kFewestPasses);
  CHECK(passes_after({{20'000, 20'000, 90'000}}, 5e6) == kFewestPasses);
  CHECK(passes_after({{20'000}, {30'000}}, 5e6) == kFewestPasses);
  // A scatter of 10% against 5%, and a start that takes as long as 100 passes.
  CHECK(passes_after({scattered}, 5e6) == 20);
  CHECK(passes_after({scattered}, 5e4) == kFewestPasses);
  CHECK(passes_after({scattered}, 5e9) == kMostPasses);

  std::vector calmed(20, steady);
  calmed.insert(calmed.begin(), 20, scattered);
  CHECK(passes_after(calmed, 5e6) == kFewestPasses);
}

}  // namespace
}  // namespace supercall::testing
