#include <cmath>
#include <random>

#include "results/stats/analysis.hpp"
#include "results/stats/steadiness.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/synthetic.hpp"

namespace supercall::testing {
namespace {

Cost cost_in(const Cell& cell) { return cost_of(cell, process_costs(cell)); }

// One row of nojit and yjit, from each process's cost and the machine's pace in it.
Record row_of(const std::vector<double>& nojit, const std::vector<double>& yjit,
              const std::vector<std::int64_t>& paces = {}) {
  Record record = two_executables();
  record.benchmarks[0].cells = {cell_costing("nojit", 1, nojit), cell_costing("yjit", 1, yjit)};
  for (Cell& cell : record.benchmarks[0].cells) {
    for (std::size_t at = 0; at < paces.size(); ++at) cell.samples[at].pace_ns = {paces[at]};
  }
  return record;
}

using Noise = std::function<double(std::mt19937_64&)>;

Noise normal(double spread) {
  return [=](std::mt19937_64& random) {
    return std::exp(std::normal_distribution(0.0, spread)(random));
  };
}

// As a run does: pairs of processes, two at a time, until `enough`.
Row sample_until(Record& record, double true_ratio, const Noise& noise, std::mt19937_64& random,
                 const std::function<bool(const Row&)>& enough) {
  std::vector<Cell>& cells = record.benchmarks[0].cells;
  for (Cell& cell : cells) cell.samples.clear();
  const Analyser analyser(record);
  const std::vector<const Cell*> first_row{cells.data(), &cells[1]};
  for (int round = 0;; ++round) {
    for (const std::size_t side : {0U, 1U}) {
      const double factor = noise(random);
      // What slows a process by over a half shows in the pace.
      cells[side]
          .samples
          .emplace_back(sample_costing((side == 0 ? 100 : 100 / true_ratio) * factor, round))
          .pace_ns = {factor > 1.5 ? 5'500 : 2'500};
    }
    if (round % 2 == 0 || round < kMinProcesses - 1) continue;
    Row row = analyser.row(first_row);
    if (enough(row) || round > 600) return row;
  }
}

Record with_rows(int rows) {
  Record record = two_executables();
  for (int depth = 0; depth < rows; ++depth) {
    for (const char* name : {"nojit", "yjit"})
      record.benchmarks[0].cells.push_back(cell_costing(name, depth, {}));
  }
  return record;
}

TEST_CASE("the mean and its interval match a worked example") {
  const Location location = plain_mean({2, 4, 4, 4, 5, 5, 7, 9});
  CHECK(location.centre == 5);
  CHECK(location.standard_error == Approx(std::sqrt(32.0 / 7 / 8)));
  CHECK(margin(location, 0.025) == Approx(2.364624 * location.standard_error));
  CHECK(std::isinf(margin(plain_mean({3}), 0.025)));
}

TEST_CASE("a robust mean passes over a few outliers but not a second mode") {
  CHECK(robust_mean({0, 0.01, -0.01, 0, 0, 0.02, -0.02, 0, 0.9, 2}).centre ==
        Approx(0).margin(1e-9));
  const Location two_modes = robust_mean({0, 0, 0, 0, 0, 0, 0.5, 0.5, 0.5, 0.5});
  CHECK(two_modes.centre > 0.1);
  CHECK(margin95(two_modes) > 0.1);
}

TEST_CASE("95% intervals hold the truth although sampling stops when they are narrow") {
  const Noise disturbed = [](std::mt19937_64& random) {
    return normal(0.015)(random) * (random() % 25 == 0 ? 1.8 : 1);
  };
  std::mt19937_64 random(7);
  Record record = with_rows(1);
  for (const Noise& noise : {normal(0.005), normal(0.02), normal(0.03), normal(0.05), disturbed}) {
    constexpr int kRuns = 2000;
    int held = 0;
    for (int run = 0; run < kRuns; ++run) {
      const Estimate ratio =
          sample_until(record, 3, noise, random,
                       [](const Row& row) { return row.costs[1]->status == Status::ok; })
              .comparisons[0]
              .ratio;
      held += *ratio.low <= 3 && 3 <= *ratio.high ? 1 : 0;
    }
    CHECK(held >= 0.94 * kRuns);
    CHECK(held <= 0.98 * kRuns);
  }
}

TEST_CASE("the gate passes equal builds and catches a slowdown") {
  std::mt19937_64 random(3);
  Record record = with_rows(10);
  record.fail_if_slower = 0.03;
  const auto count = [&](double true_ratio, Gate answer) {
    int times = 0;
    for (int run = 0; run < 100; ++run) {
      const auto decided = [](const Row& row) { return row.gates[0] != Gate::undecided; };
      times += sample_until(record, true_ratio, normal(0.025), random, decided).gates[0] == answer
                   ? 1
                   : 0;
    }
    return times;
  };
  CHECK(count(1, Gate::clear) == 100);
  CHECK(count(1 / 1.06, Gate::slower) == 100);
  // At the limit itself neither answer is sure, however often it looks.
  CHECK(count(1 / 1.03, Gate::undecided) >= 99);
}

TEST_CASE("the gate never passes what it could not measure") {
  Record record = sweep_costing({5, 10}, [](const std::string&, int) { return 100.0; });
  record.fail_if_slower = 0.1;
  std::vector<Cell>& cells = record.benchmarks[0].cells;
  REQUIRE(Analysis(record).gate == Gate::clear);
  SECTION("failed") { cells[3].failure = "crashed"; }
  SECTION("too few processes") { cells[3].samples.resize(5); }
  SECTION("not compiled") {
    for (Sample& sample : cells[3].samples) sample.not_compiled = true;
    CHECK_FALSE(Analysis(record).benchmarks[0][1].comparisons[0].ratio.value);
  }
  CHECK(Analysis(record).gate > Gate::clear);
  CHECK(Analysis(record).gate != Gate::slower);
}

TEST_CASE("a call that was free and now costs trips the gate") {
  Record record =
      sweep_costing({0}, [](const std::string& name, int) { return name == "nojit" ? 0.3 : 30; });
  record.fail_if_slower = 0.03;
  CHECK(Analysis(record).gate == Gate::slower);
}

TEST_CASE("a cost that cannot be told from nothing is a bound") {
  const double ns = GENERATE(0.4, 0.0, -0.3);
  const Record record =
      sweep_costing({0}, [&](const std::string& name, int) { return name == "nojit" ? 20 : ns; });
  const Analysis analysis(record);
  const Row& row = analysis.benchmarks[0][0];
  CHECK(row.costs[0]->status == Status::ok);
  CHECK(row.costs[1]->status == Status::too_fast);
  CHECK_FALSE(row.costs[1]->ns.value);
  CHECK(row.costs[1]->ns.high == 1);
  CHECK_FALSE(row.comparisons[0].ratio.value);
  CHECK(*row.comparisons[0].ratio.low == Approx(20).epsilon(0.02));
}

TEST_CASE("an empty loop that is surely the slower one is a failure") {
  const Cell cell = cell_costing("a", 1, {-8, -8.1, -7.9, -8});
  CHECK(cost_in(cell).status == Status::failed);
  CHECK_THAT(cost_in(cell).cause, Has("empty loop measured slower"));
}

TEST_CASE("a round in which both sides were slow is left out of the costs and of their ratio") {
  const Record record = row_of({100, 101, 99, 160, 100, 101, 99, 160, 100, 100},
                               {10, 10.1, 9.9, 19, 10, 10.1, 9.9, 19, 10, 10});
  const Row row = Analysis(record).benchmarks[0][0];
  CHECK(*row.comparisons[0].ratio.value == Approx(10));
  CHECK(row.comparisons[0].logarithm.freedom == 7);
  CHECK(row.costs[1]->left_out.size() == 2);
}

TEST_CASE("a slow process is left out only if the machine's pace explains it") {
  const auto left_out = [](double ns, std::int64_t pace) {
    std::vector<double> costs(10, 10);
    std::vector<std::int64_t> paces(10, 2'500);
    costs[4] = ns;
    paces[4] = pace;
    const Record record = row_of(std::vector<double>(10, 100), costs, paces);
    return Analysis(record).benchmarks[0][0].costs[1]->left_out.size();
  };
  CHECK(left_out(17, 5'500) == 1);
  CHECK(left_out(17, 2'500) == 0);
  CHECK(left_out(100, 5'500) == 0);
}

TEST_CASE("the fastest speed that the machine often had stands for the run") {
  const auto nojit_ns = [](std::size_t quiet) {
    std::vector<double> costs(40, 180);
    std::vector<std::int64_t> paces(40, 5'500);
    std::fill_n(costs.begin(), quiet, 100);
    std::fill_n(paces.begin(), quiet, 2'500);
    const Record record = row_of(costs, costs, paces);
    return *Analysis(record).benchmarks[0][0].costs[0]->ns.value;
  };
  CHECK(nojit_ns(10) == Approx(100));
  CHECK(nojit_ns(9) == Approx(180));
}

TEST_CASE("a few processes that were not compiled count") {
  Cell cell = cell_costing("yjit", 1, {10, 10, 10, 160});
  cell.samples.back().not_compiled = true;
  CHECK(*cost_in(cell).ns.value == Approx(20));
}

TEST_CASE("a gate that could compare nothing has not passed") {
  Record record = sweep_costing({0}, [](const std::string&, int) { return 0.3; });
  record.fail_if_slower = 0.03;
  CHECK(Analysis(record).gate == Gate::exempt);
  // Some of the subject's processes are free, and others far from it.
  record.benchmarks[0].cells[1] = cell_costing("yjit", 0, {0, 9, 0, 9, 0, 9, 0, 9, 0, 9, 0, 9});
  CHECK(Analysis(record).gate == Gate::undecided);
}

TEST_CASE("a slice on a slowed machine is left out of its process") {
  const Cell cell{.samples = {{.calls = 10,
                               .empty_ns = {100, 130, 130},
                               .call_ns = {1100, 1400, 1400},
                               .pace_ns = {25, 55, 55}}}};
  CHECK(*cost_in(cell).ns.value == Approx(100));
  CHECK(cost_in(cell).processes[0].slices_left_out == 2);
}

TEST_CASE("an interrupted slice does not count for being the only one at the best pace") {
  const Cell cell{.samples = {{.calls = 10,
                               .empty_ns = {100, 100, 100},
                               .call_ns = {9000, 1400, 1400},
                               .pace_ns = {25, 55, 55}}}};
  CHECK(*cost_in(cell).ns.value == Approx(130));
}

TEST_CASE("an interrupted slice is left out of its process") {
  const Cell cell{
      .samples = {{.calls = 10, .empty_ns = {100, 900, 100}, .call_ns = {1100, 1120, 5000}}}};
  CHECK(*cost_in(cell).ns.value == Approx(101));
}

TEST_CASE("both speeds of a loop that has two count towards its cost") {
  const Cell cell{
      .samples = {{.calls = 10, .empty_ns = {100, 100, 100}, .call_ns = {1600, 1600, 2050}}}};
  CHECK(*cost_in(cell).ns.value == Approx(165));
}

TEST_CASE("fewer than ten processes are never ok unless starts are expensive") {
  Record record = two_executables();
  record.benchmarks[0].cells = {cell_costing("nojit", 1, {50, 50, 50, 50}),
                                cell_costing("yjit", 1, {5, 5, 5, 5})};
  CHECK(Analysis(record).benchmarks[0][0].costs[1]->status == Status::imprecise);
  record.benchmarks[0].cells[1].expensive_start = true;
  CHECK(Analysis(record).benchmarks[0][0].costs[1]->status == Status::ok);
}

TEST_CASE("a machine that changes speed does not move the ratio and is reported") {
  using Speed = double (*)(int);
  const auto steady = static_cast<Speed>([](int) { return 1.0; });
  const auto slowing = static_cast<Speed>([](int round) { return 1 + (0.03 * round); });
  const auto halfway = static_cast<Speed>([](int round) { return round < 10 ? 1.0 : 1.5; });
  const auto late = static_cast<Speed>([](int round) { return round < 76 ? 1.0 : 20.0; });
  for (const Speed slowness : {steady, slowing, halfway, late}) {
    std::mt19937_64 random(5);
    Record record = with_rows(3);
    for (Cell& cell : record.benchmarks[0].cells) {
      for (int round = 0; round < (slowness == late ? 80 : 20); ++round) {
        const double ns = cell.executable == "nojit" ? 400 : 100;
        cell.samples.push_back(sample_costing(ns * slowness(round) * normal(0.01)(random), round));
      }
    }
    const Analysis analysis(record);
    CHECK(*analysis.benchmarks[0][1].comparisons[0].ratio.value == Approx(4).epsilon(0.01));
    CHECK(drift(analysis, 0).has_value() == (slowness != steady));
  }
}

}  // namespace
}  // namespace supercall::testing
