#include <cmath>

#include "tests/support/catch.hpp"
#include "tests/support/simulation.hpp"

// Jobs whose cost changes as they run, on simulated workers.
namespace supercall::testing {
namespace {

using Total = std::function<double(double, int)>;

// Each of the first `count` calls takes `early_ns`, and the rest `ns`.
Total changing(double count, double early_ns, double ns) {
  return
      [=](double calls, int) { return (std::min(calls, count) * (early_ns - ns)) + (calls * ns); };
}

// Every `period`th call takes `extra_ns` more.
Total periodic(double period, double extra_ns, double ns) {
  return [=](double calls, int) { return (std::floor(calls / period) * extra_ns) + (calls * ns); };
}

TEST_CASE("a steady job gets a short recipe and takes little more than its witness") {
  const SimulatedRun run(
      {.models = {{.total_ns = steady(400)},
                  {.name = "b", .total_ns = steady(400), .compiled_at = 30, .speedup = 10}}});
  CHECK(run.cost(1).status == Status::ok);
  CHECK(run.ns(0) == Approx(400).epsilon(0.02));
  CHECK(run.ns(1) == Approx(40).epsilon(0.02));
  CHECK(run.recipe().witness.value().call_ns == Approx(408).epsilon(0.03));
  CHECK(run.cost().processes.size() == 10);
  CHECK(run.seconds < 2);
}

TEST_CASE("calls that cost otherwise at first are skipped") {
  const auto [count, early_ns] = GENERATE(table<double, double>({{50, 1e6},
                                                                 {5'000, 2e4},
                                                                 {50'000, 1.6e4},
                                                                 {200'000, 1e4},
                                                                 {3e6, 30},
                                                                 {2e6, 130},
                                                                 {3e6, 250}}));
  CAPTURE(count, early_ns);
  const SimulatedRun run(
      {.models = {{.total_ns = changing(count, early_ns, 100)}}, .precision = 0.05});
  // The fourth case is steady for two seconds, and so for as long as a lone witness looks.
  const bool seen = count * early_ns < 1e9;
  CHECK(run.cost().status == Status::ok);
  CHECK(run.ns() == Approx(seen ? 100 : early_ns).epsilon(0.03));
  CHECK((static_cast<double>(run.recipe().skip) >= count) == seen);
}

TEST_CASE("a slow executable's witness goes on to the change that a quick one has seen") {
  const Total filling = changing(200'000, 1e4, 100);
  const SimulatedRun run(
      {.models = {{.total_ns = filling},
                  {.name = "b", .total_ns = filling, .compiled_at = 30, .speedup = 10}}});
  CHECK(run.ns(0) == Approx(100).epsilon(0.03));
  CHECK(run.ns(1) == Approx(10).epsilon(0.03));
}

TEST_CASE("a cell that cannot get as far as another's change fails") {
  const Total filling = changing(2e6, 1e4, 100);
  const SimulatedRun run(
      {.models = {{.total_ns = filling},
                  {.name = "b", .total_ns = filling, .compiled_at = 30, .speedup = 40}}});
  CHECK_THAT(run.cost(0).cause, Has("on another executable"));
  CHECK(run.ns(1) == Approx(2.5).epsilon(0.05));
}

TEST_CASE("a change in the witness's last moments is followed") {
  const SimulatedRun run({.models = {{.total_ns = changing(9e6, 100, 1'000)}}, .precision = 0.05});
  CHECK(run.ns() == Approx(1'000).epsilon(0.03));
}

TEST_CASE("many cheap calls before dear ones do not make the skip long") {
  const double dear_ns = GENERATE(1e4, 1e6);
  const SimulatedRun run({.models = {{.total_ns = changing(1e6, 30, dear_ns)}}});
  CHECK(run.ns() == Approx(dear_ns).epsilon(0.03));
  // The change is known only to within one window of cheap calls, which is about 13,000.
  CHECK(run.recipe().skip < 1'020'000);
}

TEST_CASE("state that drains is timed once it has") {
  const Total draining = [](double calls, int) {
    const double taken = std::min(calls, 20'000.0);
    return (6 * taken * (20'000 - (taken / 2))) + (23 * calls);
  };
  const SimulatedRun run({.models = {{.total_ns = draining}}});
  CHECK(run.ns() == Approx(23).epsilon(0.03));
  CHECK_THAT(run.notes(), Has("first calls"));
}

TEST_CASE("work every so many calls is part of the cost") {
  const double period = GENERATE(7, 1'000, 40'000, 900'000, 3e6);
  const double share = GENERATE(0.2, 2.0);
  CAPTURE(period, share);
  const SimulatedRun run({.models = {{.total_ns = periodic(period, share * 100 * period, 100)}}});
  CHECK(run.cost().status == Status::ok);
  CHECK(run.ns() == Approx(100 * (1 + share)).epsilon(0.03));
}

TEST_CASE("the gate sees a slowdown that is only in rare calls or only after a while") {
  const Total slower = GENERATE(periodic(2e6, 4e7, 100), changing(2e6, 100, 120));
  const SimulatedRun run({.models = {{.total_ns = steady(100)}, {.name = "b", .total_ns = slower}},
                          .fail_if_slower = 0.05});
  CHECK(run.analysis->gate == Gate::slower);
}

TEST_CASE("a cost that never settles fails and says so") {
  // By how much of its first value it grows in the first second.
  const double growth = GENERATE(0.15, 1.0, 100.0);
  const Total growing = [=](double calls, int) { return calls * (1e4 + (calls * growth * 0.05)); };
  const SimulatedRun run({.models = {{.total_ns = growing}}});
  CHECK(run.cost().status == Status::failed);
  CHECK_THAT(run.cost().cause, Has("never settles"));
  CHECK(run.seconds < 11);
}

TEST_CASE("the machine's changes of speed are not taken for the script's") {
  const double spell = GENERATE(0.003, 0.04, 0.3, 0.7);
  CAPTURE(spell);
  const SimulatedRun run(
      {.models = {{.total_ns = steady(400)}},
       .slowness = [=](double seconds) { return std::fmod(seconds, 2 * spell) < spell ? 1 : 2.3; },
       .precision = 0.05});
  CHECK(run.cost().status == Status::ok);
  CHECK(run.recipe().skip_ns < 20e6);
  CHECK(run.recipe().witness.value().calls < 3'000'000);
  CHECK_THAT(run.notes(), !Has("measured again"));
}

TEST_CASE("processes that disagree with their witness are measured again") {
  // The first process is the witness.
  const Total once = [](double calls, int process) { return calls * (process == 0 ? 150 : 100); };
  const SimulatedRun run({.models = {{.total_ns = once}}});
  CHECK(run.cost().status == Status::ok);
  CHECK(run.ns() == Approx(100).epsilon(0.02));
  CHECK(run.recipe().skip_ns > 50e6);
  CHECK_THAT(run.notes(), Has("measured again"));
}

TEST_CASE("a cell that never agrees with a witness is not ok") {
  const Total always = [](double calls, int process) {
    return calls * (process % 11 == 0 ? 150 : 100);
  };
  const SimulatedRun run({.models = {{.total_ns = always}}});
  CHECK(run.cost().status == Status::failed);
  CHECK_THAT(run.cost().cause, Has("do not agree"));
}

TEST_CASE("a loop that is invalidated for good after its warm-up is not compiled") {
  const SimulatedRun run(
      {.models = {{.total_ns = steady(400),
                   .compiled_at = 30,
                   .speedup = 10,
                   .invalidated = [](double calls, int) { return calls > 3e6; }}}});
  CHECK(run.cost().status == Status::not_compiled);
}

TEST_CASE("executables of like speed share a recipe") {
  const SimulatedRun run(
      {.models = {{.total_ns = changing(1e6, 200, 100)}, {.name = "b", .total_ns = steady(120)}}});
  CHECK(run.recipe(1).skip >= 1'000'000);
  CHECK(run.recipe(1).skip == run.recipe(0).skip);
  CHECK(run.recipe(1).span() == run.recipe(0).span());
}

TEST_CASE("a job that waits for others is timed alone") {
  for (const bool waits : {false, true}) {
    const SimulatedRun run({.models = {{.total_ns = steady(2e6)},
                                       {.name = "b", .total_ns = steady(2e6), .waits = waits}}});
    CHECK(run.recipe(0).alone == waits);
    CHECK(run.recipe(1).alone == waits);
  }
}

}  // namespace
}  // namespace supercall::testing
