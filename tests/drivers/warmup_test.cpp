#include "drivers/measure/warmup.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "tests/support/catch.hpp"

namespace supercall::testing {
namespace {

// A loop in an interpreter.
struct Model {
  bool job = false;
  std::int64_t objects = 0;
  // In each request, however many calls it has.
  std::int64_t stray_objects = 0;
  std::int64_t call_ns = 2'000;
  std::int64_t empty_ns = 10;
  std::int64_t calls_per_collection = 500;
  // What the calls so far add to the next one.
  std::function<double(double)> history = [](double) { return 0; };
  // It loses the CPU for `lost_ns` in this request.
  int unlucky = -1;
  std::int64_t lost_ns = 0;
};

Calibration calibrate(const Model& model) {
  Warmup warmup(20, {}, {.job = model.job});
  double made = 0;
  for (int request = 0; !warmup.done(); ++request) {
    const Order order = warmup.orders().front();
    const auto repeats = static_cast<std::size_t>(order.repeats);
    const std::int64_t calls = order.repeats * order.calls;
    Timing timing{.objects = (model.objects * calls) + model.stray_objects,
                  .collections = model.objects > 0 ? calls / model.calls_per_collection : 0};
    timing.empty_ns.assign(repeats, 50 + (model.empty_ns * order.turns));
    timing.call_ns.assign(repeats, 50 + (model.call_ns * order.calls));
    for (std::int64_t& ns : timing.call_ns) {
      double added = 0;
      for (std::int64_t call = 0; call < order.calls; ++call) added += model.history(made++);
      ns += std::llround(added);
    }
    if (request == model.unlucky) timing.call_ns.back() += model.lost_ns;
    warmup.accept({&timing, 1}, {});
  }
  return warmup.calibration();
}

TEST_CASE("losing the CPU at any step of calibration leaves the slices long enough") {
  for (const std::int64_t lost_ns : {0, 4'000'000, 40'000'000, 400'000'000}) {
    for (int unlucky = 0; unlucky < 8; ++unlucky) {
      INFO(lost_ns << " ns lost in request " << unlucky);
      CHECK(calibrate({.objects = 20, .unlucky = unlucky, .lost_ns = lost_ns}).calls >= 1'500);
      CHECK(calibrate({.unlucky = unlucky, .lost_ns = lost_ns}).calls >= 40);
    }
  }
}

TEST_CASE("a slice holds several collections however slow the machine or its page faults") {
  for (const std::int64_t slowness : {1, 4, 20}) {
    INFO(slowness);
    CHECK(calibrate({.objects = 20, .call_ns = 2'000 * slowness}).calls >= 1'500);
    CHECK(calibrate({.objects = 1, .call_ns = 100 * slowness, .empty_ns = 10 * slowness}).calls >=
          1'500);
  }
}

TEST_CASE("a loop that rarely collects gets short slices, of which a pause can spoil only one") {
  for (const bool job : {false, true}) {
    const Calibration rare = calibrate({.job = job, .objects = 1, .calls_per_collection = 50'000});
    CHECK_FALSE(rare.collects);
    CHECK(rare.calls < 200);
  }
  const Calibration slow = calibrate({.job = true, .objects = 1, .call_ns = 3'000'000});
  CHECK(slow.calls >= 15);
}

TEST_CASE("a few stray objects do not pass for a loop that allocates") {
  for (const bool job : {false, true}) {
    for (const std::int64_t call_ns : {500, 200'000}) {
      const Calibration calibration =
          calibrate({.job = job, .stray_objects = 60, .call_ns = call_ns});
      INFO(job << ' ' << call_ns);
      CHECK_FALSE(calibration.collects);
      CHECK(calibration.calls * call_ns < 400'000);
    }
  }
}

TEST_CASE("a job that collects for the bytes of few objects has that in its slices") {
  const Calibration calibration = calibrate({.job = true, .objects = 1, .call_ns = 20'000});
  CHECK(calibration.collects);
  CHECK(calibration.calls >= 1'500);
}

TEST_CASE("a job is measured once its cost has settled, and refused if it never does") {
  const auto job = [](std::function<double(double)> history) {
    return calibrate({.job = true, .call_ns = 200, .history = std::move(history)});
  };
  const Calibration cached = job([](double made) { return made < 500 ? 20'000 : 0; });
  CHECK(cached.early_calls >= 500);
  CHECK(cached.turn_ns == Approx(200).epsilon(0.01));
  CHECK_THROWS_WITH(job([](double made) { return made; }), Has("no one cost"));
  for (const double period : {300, 3'000, 10'000}) {
    INFO(period);
    const Calibration cycling = job([&](double made) { return std::fmod(made, period); });
    CHECK(cycling.early_calls == 0);
  }
  CHECK(job([](double made) { return std::fmod(made, 5e4) == 4e4 ? 2e7 : 0; }).collects);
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
