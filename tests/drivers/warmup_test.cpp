#include "drivers/measure/warmup.hpp"

#include <algorithm>

#include "tests/support/catch.hpp"

namespace supercall::testing {
namespace {

constexpr std::int64_t kCallNs = 2'000;
constexpr std::int64_t kCallsPerCollection = 500;

// An interpreter's loop that allocates `objects` a call, and loses the CPU for `lost_ns` in its
// `unlucky`th request.
Calibration calibrate(std::int64_t objects, int unlucky, std::int64_t lost_ns) {
  Warmup warmup(20, {}, {});
  for (int request = 0; !warmup.done(); ++request) {
    const Order order = warmup.orders().front();
    const std::int64_t calls = order.repeats * order.calls;
    Timing timing{.objects = objects * calls,
                  .collections = objects > 0 ? calls / kCallsPerCollection : 0};
    timing.empty_ns.assign(static_cast<std::size_t>(order.repeats), 50 + (10 * order.turns));
    timing.call_ns.assign(static_cast<std::size_t>(order.repeats), 50 + (kCallNs * order.calls));
    if (request == unlucky) timing.call_ns.back() += lost_ns;
    warmup.accept({&timing, 1}, {});
  }
  return warmup.calibration();
}

TEST_CASE("losing the CPU at any step of calibration leaves the slices long enough") {
  for (const std::int64_t lost_ns : {0, 4'000'000, 40'000'000, 400'000'000}) {
    for (int unlucky = 0; unlucky < 8; ++unlucky) {
      INFO(lost_ns << " ns lost in request " << unlucky);
      CHECK(calibrate(20, unlucky, lost_ns).calls >= 3 * kCallsPerCollection);
      CHECK(calibrate(0, unlucky, lost_ns).calls >= 40);
    }
  }
}

TEST_CASE("a slice of few calls follows enough to fill the caches") {
  for (const double turn_ns : {300e3, 3e6}) {
    const std::vector<Order> orders =
        Warmup(5'000, {.turn_ns = turn_ns, .calls = 1}, {}).slice_orders(0);
    CHECK(orders.front().calls >= 6);
    CHECK(orders.back().calls == 1);
  }
}

}  // namespace
}  // namespace supercall::testing
