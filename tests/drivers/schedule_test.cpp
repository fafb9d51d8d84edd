#include <cmath>

#include "drivers/calibrate/choices.hpp"
#include "drivers/calibrate/replay.hpp"
#include "drivers/schedule/scheduler.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/simulation.hpp"

// What is measured, for how long, and what counts; on simulated workers.
namespace supercall::testing {
namespace {

using namespace std::chrono_literals;

Model costing(const std::string& name, double (*ns)(int process)) {
  return {.name = name,
          .total_ns = [ns](double calls, int process) { return calls * ns(process); }};
}

TEST_CASE("a run on a machine that slows down says so") {
  const auto slowing = [](int process) { return process < 6 ? 100.0 : 300.0; };
  Simulation simulation{.models = {costing("a", slowing), costing("b", slowing)},
                        .depths = {10, 20},
                        .precision = 0.5};
  for (Model& model : simulation.models) model.between_orders = model.between_processes = 0;
  const SimulatedRun run(simulation);
  CHECK(run.analysis->benchmarks[0][0].comparisons[0].ratio.value == Approx(1));
  CHECK_THAT(run.notes(), Has("a was unsteady: its costs rose 200%") &&
                              Has("b was unsteady: its costs rose 200%"));
}

TEST_CASE("a row's figures agree with its ratios though one of them settles late") {
  const SimulatedRun run(
      {.models = {costing("base", [](int nth) { return 100.0 + (5 * nth); }),
                  costing("even", [](int nth) { return 200.0 + (10 * nth); }),
                  costing("noisy", [](int nth) { return (20.0 + nth) * (5 + (nth % 2)); })},
       .depths = {10},
       .precision = 0.04});
  REQUIRE(run.cost(2).processes.size() > 20);
  const double ratio = run.analysis->benchmarks[0][0].comparisons[0].ratio.value.value();
  CHECK(ratio == Approx(0.5).epsilon(0.01));
  CHECK(run.ns(0) / run.ns(1) == Approx(ratio));
}

TEST_CASE("rounds on a slowed machine are left out and counted") {
  const SimulatedRun run(
      {.models = {{.total_ns = steady(400)}, {.name = "b", .total_ns = steady(100)}},
       .depths = {10},
       .slowness = [](double seconds) { return seconds > 0.15 && seconds < 0.25 ? 2.3 : 1; },
       .precision = 0.005});
  CHECK(run.ns(0) == Approx(400).epsilon(0.01));
  CHECK(run.cost(0).processes.size() >= 10);
  CHECK(run.cost(0).left_out.size() >= 2);
  CHECK_THAT(run.notes(), Has("Left out, as the machine was disturbed"));
}

TEST_CASE("a build that is ten times slower in one process of eight never passes the gate") {
  const std::vector<int> depths = GENERATE(std::vector<int>{}, std::vector{10});
  for (int which = 0; which < 8; ++which) {
    CAPTURE(depths.size(), which);
    // The first slow process can come after the tenth.
    const auto total = [=](double calls, int process) {
      return calls * (process > 8 && process % 8 == which ? 1000 : 100);
    };
    const SimulatedRun run({.models = {{.total_ns = steady(100)}, {.name = "b", .total_ns = total}},
                            .depths = depths,
                            .fail_if_slower = 0.05,
                            .max_time = 4s});
    CHECK(run.analysis->gate > Gate::clear);
    CHECK(run.cost(1).left_out.empty());
    CHECK_THAT(run.notes(), Has("about 10 times slower than the rest"));
  }
}

TEST_CASE("equal builds pass the gate even where its processes take longer than the default time") {
  const Model slow{.total_ns = steady(100), .start_ns = [](int) { return 2e9; }};
  Simulation simulation{.models = {slow, slow}, .fail_if_slower = 0.05};
  simulation.models[1].name = "b";
  const SimulatedRun run(simulation);
  CHECK(run.analysis->gate == Gate::clear);
  CHECK(run.cost(1).processes.size() == kGateProcesses);
}

TEST_CASE("only starts that are always slow lower the fewest processes") {
  const std::vector<int> depths = GENERATE(std::vector<int>{}, std::vector{10});
  const auto processes = [&](const std::function<double(int)>& start_ns) {
    const SimulatedRun run({.models = {{.total_ns = steady(100), .start_ns = start_ns}},
                            .depths = depths,
                            .precision = 0.5,
                            .max_time = 1h});
    CHECK(run.cost().status == Status::ok);
    return run.cost().processes.size();
  };
  // A shape's first rounds are its processes 1 to 4, after the one that calibrates.
  const int first_rounds = depths.empty() ? 1 : 4;
  CHECK(processes([=](int process) { return process <= first_rounds ? 5e9 : 1e7; }) >= 10);
  CHECK(processes([](int process) { return process == 3 ? 5e9 : 1e7; }) >= 10);
  CHECK(processes([](int) { return 2e9; }) < 10);
}

TEST_CASE("a loop is warmed until it is compiled or the cell says not") {
  const auto run = [](std::int64_t threshold, double ns) {
    return SimulatedRun(
        {.models = {{.total_ns = steady(ns), .compiled_at = threshold, .speedup = 10}},
         .depths = {10}});
  };
  for (const std::int64_t threshold : {1, 30, 5'000})
    CHECK(run(threshold, 400).ns() == Approx(40).epsilon(0.02));
  CHECK(run(1'000'000'000, 400).cost().status == Status::not_compiled);
  CHECK_THAT(run(30, 1e9).notes(), Has("too slow to warm up"));
}

TEST_CASE("a loop that leaves compiled code during its slices is not compiled") {
  // Its warm-up is 72 calls. The process that calibrates stays compiled.
  const SimulatedRun run(
      {.models = {{.total_ns = steady(400),
                   .compiled_at = 30,
                   .speedup = 10,
                   .invalidated = [](double calls,
                                     int process) { return process > 0 && calls > 500; }}},
       .depths = {10}});
  CHECK(run.cost().status == Status::not_compiled);
}

TEST_CASE("a shape's collections are part of its cost however rare they are") {
  const std::int64_t cycle = GENERATE(500, 7'000, 60'000);
  CAPTURE(cycle);
  const double each_ns = 2e5 / static_cast<double>(cycle);
  const SimulatedRun run(
      {.models = {{.total_ns = steady(500), .calls_per_collection = cycle, .collection_ns = 2e5}},
       .depths = {10},
       .precision = 0.005});
  CHECK(run.ns() == Approx(500 + each_ns).epsilon(0.01));
  CHECK(run.cost().gc_share.value() == Approx(each_ns / (500 + each_ns)).margin(0.005));
  CHECK(run.cost().gc_share > 0);
  CHECK_THAT(run.notes(), Has("room for 1 MiB"));
}

TEST_CASE("rounds are timed side by side on the CPUs that there are") {
  const auto seconds = [](std::vector<int> cpus) {
    const Model model{
        .total_ns = steady(500), .calls_per_collection = 5'000, .start_ns = [](int) { return 0; }};
    return SimulatedRun(
               {.models = {model}, .depths = {1, 2, 3}, .precision = 0.5, .cpus = std::move(cpus)})
        .seconds;
  };
  CHECK(seconds({0, 1, 2, 3, 4}) < 0.5 * seconds({0}));
}

TEST_CASE("every cell gets two processes and then the time limit holds") {
  const Model noisy{.total_ns = steady(100), .between_processes = 0.2};
  const SimulatedRun none({.models = {noisy}, .max_time = 1ms});
  CHECK(none.cost().processes.size() == 2);
  CHECK(none.cost().status == Status::imprecise);
  CHECK(SimulatedRun({.models = {noisy}, .max_time = 3s}).seconds == Approx(3).margin(0.2));
}

TEST_CASE("a pass sees a slow job as it was timed") {
  struct Spy : Pass {
    Spy() : Pass({.name = "spy"}) {}
    void look(std::span<Process> processes) override {
      loops.push_back(processes.front().loops.front());
    }
    std::vector<Loop> loops;
  } spy;
  // Its warm-up takes 18 s.
  const SimulatedRun run({.models = {{.total_ns = steady(5e8), .compiled_at = 30, .speedup = 2}},
                          .max_time = 10min,
                          .pass = &spy});
  CHECK(run.ns() == Approx(2.5e8).epsilon(0.03));
  REQUIRE(spy.loops.size() == 1);
  CHECK(spy.loops[0].compiled);
  CHECK(spy.loops[0].calls >= run.recipe().skip);
}

// Slices of 100 calls, with the given times in each process.
int slices_after(const std::vector<std::vector<std::int64_t>>& processes, double start_ns) {
  Cell cell{.recipes = {{.window = 100, .call_ns = 200}}};
  for (const std::vector<std::int64_t>& times : processes)
    cell.samples.push_back({.calls = 100, .call_ns = times});
  return slices_worth_taking({&cell}, start_ns);
}

TEST_CASE("a depth gets more slices only if they scatter and a start costs more") {
  const std::vector<std::int64_t> even{20'000, 20'100, 19'900};
  const std::vector<std::int64_t> scattered{18'000, 20'000, 22'000};
  CHECK(slices_after({}, 5e5) == kFewestSlices);
  CHECK(slices_after({even}, 5e6) == kFewestSlices);
  CHECK(slices_after({{20'000, 20'000, 90'000}}, 5e6) == kFewestSlices);
  CHECK(slices_after({{20'000}, {30'000}}, 5e6) == kFewestSlices);
  // A scatter of 10% against 5%, and a start that takes as long as 100 slices.
  CHECK(slices_after({scattered}, 5e6) == 20);
  CHECK(slices_after({scattered}, 5e4) == kFewestSlices);
  CHECK(slices_after({scattered}, 5e9) == kMostSlices);

  std::vector calmed(20, even);
  calmed.insert(calmed.begin(), 20, scattered);
  CHECK(slices_after(calmed, 5e6) == kFewestSlices);

  Cell failed{.failure = "raised"};
  CHECK(slices_worth_taking({&failed}, 5e6) == kFewestSlices);
}

TEST_CASE("a slice of few calls follows enough to fill the caches") {
  const Piece piece = piece_of(5'000, {.short_slices = true, .call_ns = 300e3}, 0, 3);
  CHECK(piece.orders.front().all_calls() >= 11);
  CHECK(piece.orders.back().calls == 1);
}

TEST_CASE("a span's pieces are its calls and no others") {
  const Recipe recipe{.window = 1'000, .windows = 37, .lead = 4, .call_ns = 500};
  for (const int count : {1, 5, 60}) {
    std::int64_t timed = 0;
    for (int nth = 0; nth < count; ++nth) {
      const Piece piece = piece_of(0, recipe, nth, count);
      for (std::size_t at = 0; at < piece.orders.size(); ++at) {
        if (at >= piece.untimed || timed > 0) timed += piece.orders[at].all_calls();
      }
    }
    CHECK(timed == recipe.span());
  }
}

}  // namespace
}  // namespace supercall::testing
