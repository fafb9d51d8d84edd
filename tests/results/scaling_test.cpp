#include "results/stats/scaling.hpp"

#include <random>

#include "tests/support/catch.hpp"

namespace supercall {
namespace {

std::vector<Segment> fit(int deepest, int step, double noise, std::uint64_t seed, auto cost) {
  std::mt19937_64 random(seed);
  std::vector<CurvePoint> points;
  for (int depth = 0; depth <= deepest; depth += step) {
    const double error = noise * cost(depth);
    points.push_back({depth, std::normal_distribution(cost(depth), error)(random), error});
  }
  return fit_scaling(points);
}

TEST_CASE("a noisy straight line has no knee and its interval holds the slope") {
  const auto [deepest, step, noise] =
      GENERATE(std::tuple(50, 5, 0.01), std::tuple(50, 5, 0.05), std::tuple(500, 1, 0.02));
  int held = 0;
  for (std::uint64_t seed = 0; seed < 200; ++seed) {
    const std::vector<Segment> segments =
        fit(deepest, step, noise, seed, [](int depth) { return 19 + (30.0 * depth); });
    REQUIRE(segments.size() == 1);
    held += segments[0].low <= 30 && 30 <= segments[0].high ? 1 : 0;
  }
  CHECK(held >= 190);
}

TEST_CASE("knees are found where they are") {
  for (std::uint64_t seed = 0; seed < 50; ++seed) {
    const std::vector<Segment> one = fit(50, 5, 0.01, seed, [](int depth) {
      return 2 + (38.0 * depth) + (30.0 * std::max(0, depth - 5));
    });
    REQUIRE(one.size() == 2);
    CHECK(one[0].to == 5);
    CHECK(one[0].ns_per_level == Approx(38).epsilon(0.05));
    CHECK(one[1].ns_per_level == Approx(68).epsilon(0.05));

    const std::vector<Segment> two = fit(100, 5, 0.005, seed, [](int depth) {
      return 10 + (3.0 * depth) + (9.0 * std::max(0, depth - 20)) +
             (40.0 * std::max(0, depth - 60));
    });
    REQUIRE(two.size() == 3);
    CHECK(two[1].from == 20);
    CHECK(two[1].to == 60);
  }
}

TEST_CASE("three depths are too few for a fit") {
  CHECK(fit(10, 5, 0.01, 1, [](int depth) { return 1.0 + depth; }).empty());
}

}  // namespace
}  // namespace supercall
