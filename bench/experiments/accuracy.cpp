#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bench/experiments/sweeps.hpp"
#include "drivers/cli/values.hpp"
#include "generators/chain.hpp"
#include "results/stats/location.hpp"
#include "results/text/units.hpp"

namespace supercall::bench {
namespace {

// The cells' departures from what they should be.
class Errors {
 public:
  void add(const std::string& cell, double got, double right) {
    errors_.emplace_back(std::abs((got / right) - 1), cell);
  }

  // Each of `right` against the one of `got` that was measured next to it.
  void add_paired(const std::vector<Costs>& got, const std::vector<Costs>& right,
                  const std::string& shape) {
    for (const auto& [mode, by_depth] : right.front()) {
      const int depth = by_depth.begin()->first;
      std::vector<double> ratios;
      ratios.reserve(right.size());
      for (std::size_t at = 0; at < right.size(); ++at) {
        ratios.push_back(got[at * got.size() / right.size()].at(mode).at(depth) /
                         right[at].at(mode).at(depth));
      }
      add(fmt::format("{} {}", shape, mode), median(ratios), 1);
    }
  }

  void add(const Costs& got, const Costs& right) {
    for (const auto& [mode, by_depth] : right) {
      for (const auto& [depth, ns] : by_depth)
        add(fmt::format("{} {}", mode, depth), got.at(mode).at(depth), ns);
    }
  }

  std::vector<Field> row(const std::string& label) {
    std::ranges::sort(errors_, std::greater{});
    std::string beyond;
    for (const auto& [error, cell] : errors_) {
      if (error > 0.05)
        beyond += fmt::format("{}{} {}", beyond.empty() ? "" : ", ", cell, percent(error));
    }
    const double middle = errors_[errors_.size() / 2].first;
    return {{label},
            {std::to_string(errors_.size())},
            {percent(middle)},
            {percent(errors_.front().first)},
            target_field(beyond.empty() && middle <= 0.02),
            {beyond}};
  }

  [[nodiscard]] std::string worst() const {
    const auto [error, cell] = std::ranges::max(errors_);
    return fmt::format("{} {}", cell, percent(error));
  }

  static Table table() {
    return {.columns = {{"comparison", true},
                        {"cells"},
                        {"median"},
                        {"worst"},
                        {"2% and 5%"},
                        {"beyond 5%", true}}};
  }

 private:
  std::vector<std::pair<double, std::string>> errors_;
};

Costs sweep(Arguments arguments) {
  return costs_in(timed(run_on_ruby(std::move(arguments))).result);
}

Document accuracy() {
  const std::string list = "3,5..50:5";
  const std::vector<int> depths = parse_depths(list);
  std::vector<Costs> references;
  std::vector<Costs> sweeps;
  std::vector<Costs> singles;
  for (int pass = 0; pass < 12; ++pass) {
    references.push_back(reference_pass({"nojit", "yjit", "zjit"}, depths));
    if (pass % 3 != 1) continue;
    sweeps.push_back(sweep({"--depths", "0," + list}));
    sweeps.back()["nojit"].erase(0);
    Costs& alone = singles.emplace_back();
    for (const int depth : depths) {
      for (auto& [mode, costs] : sweep({"--depths", std::to_string(depth)}))
        alone[mode].merge(costs);
    }
  }
  Table table = Errors::table();
  const auto compare = [&](const std::string& label, const std::vector<Costs>& got,
                           const std::vector<Costs>& right) {
    Errors errors;
    errors.add(typical(got), typical(right));
    table.rows.push_back(errors.row(label));
  };
  compare("the sweep against the reference", sweeps, references);
  compare("each depth alone against the reference", singles, references);
  compare("the sweep against each depth alone", sweeps, singles);
  return {.tables = {table}};
}

// The mean of one long loop, with all of its collections, in the exported script's program.
double long_loop(const Shape& shape, int depth, const std::string& mode, double calls) {
  const std::string program =
      fmt::format(R"({}receiver = {}
{}def seconds(*arguments)
  start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  method(:measure).call(*arguments)
  Process.clock_gettime(Process::CLOCK_MONOTONIC) - start
end
n = {}
50.times {{ seconds(receiver, 12, 2) }}
seconds(receiver, n / 5, 0)
puts (seconds(receiver, n, 0) - seconds(receiver, 0, n)) * 1e9 / n)",
                  chain_definitions(shape, depth), chain_receiver(shape, depth),
                  loop_method(shape, depth, "measure"), std::llround(calls));
  Arguments command = ruby_in(mode);
  command.insert(command.end(), {"--disable-gems", "-"});
  return std::stod(timed({command}, program).result.out);
}

// The three ways take turns, since the machine's speed drifts.
Document independence() {
  constexpr int kDepth = 20;
  const std::string depth = std::to_string(kDepth);
  Errors against_alone;
  Errors against_long;
  Errors allocating;
  Errors single_runs;
  for (const Shape& shape : catalogue()) {
    const std::string name(shape.name);
    std::vector<Costs> sweeps;
    std::vector<Costs> singles;
    std::vector<Costs> loops;
    bool allocates = false;
    for (int pass = 0; pass < 5; ++pass) {
      singles.push_back(sweep({"--shape", name, "--depths", depth, "--max-time", "1s"}));
      const testing::Result run = timed(run_on_ruby({"--shape", name, "--max-time", "2s"})).result;
      allocates = testing::number(run.cell("nojit", depth), "objects_per_call") > 0.5;
      Costs& swept = sweeps.emplace_back();
      for (const auto& [mode, by_depth] : costs_in(run)) swept[mode][kDepth] = by_depth.at(kDepth);
      // A new heap takes some tens of milliseconds to settle.
      const double loop_ns = allocates ? 200e6 : 40e6;
      for (int process = 0; process < 2; ++process) {
        Costs& costs = loops.emplace_back();
        for (const auto& [mode, by_depth] : singles.back())
          costs[mode][kDepth] = long_loop(shape, kDepth, mode, loop_ns / by_depth.at(kDepth));
      }
    }
    against_alone.add_paired(sweeps, singles, name);
    (allocates ? allocating : against_long).add_paired(sweeps, loops, name);
    // A median would hide a fault that only some runs have. A neighbour moves a ratio far less.
    const Costs in_loop = typical(loops);
    sweeps.insert(sweeps.end(), singles.begin(), singles.end());
    for (const Costs& run : sweeps)
      single_runs.add(name, ratio_at(run, kDepth), ratio_at(in_loop, kDepth));
  }
  Table table = Errors::table();
  table.title = "every shape at depth 20, measured in a sweep";
  table.notes = {"The worst yjit/nojit ratio of any one run, against long loops: " +
                 single_runs.worst()};
  table.rows = {against_alone.row("against that depth alone"),
                against_long.row("against a long loop"),
                allocating.row("the same, allocating shapes")};
  return {.tables = {table}};
}

Document whole_catalogue() {
  const Timed run = timed(run_on_ruby({"--shape", "all"}));
  double cells = 0;
  double ok = 0;
  for (const testing::CsvRow& row : run.result.csv()) {
    if (row.at("depth") == "0") continue;
    ++cells;
    ok += row.at("status") == "ok" ? 1 : 0;
  }
  return {.tables = {{.columns = {{"the whole catalogue", true}, {"measured"}, {"target"}, {}},
                      .rows = {{{"wall time"},
                                {format_nanoseconds(run.seconds * 1e9)},
                                {"61 s"},
                                target_field(run.seconds < 61)},
                               {{"ok cells from depth 5 on"},
                                {percent(ok / cells)},
                                {"90%"},
                                target_field(ok >= 0.9 * cells)}}}}};
}

const Experiment kAccuracy("accuracy", "the bare chain against the independent reference",
                           accuracy);
const Experiment kIndependence("independence", "every shape in a sweep, alone, and in a long loop",
                               independence);
const Experiment kCatalogue("catalogue", "the whole catalogue at default settings",
                            whole_catalogue);

}  // namespace
}  // namespace supercall::bench
