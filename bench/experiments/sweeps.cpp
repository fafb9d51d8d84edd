#include "bench/experiments/sweeps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "drivers/cli/values.hpp"
#include "results/stats/location.hpp"

namespace supercall::bench {
namespace {

// A neighbour on the core's other thread makes a loop take 1.6 to 2 times as long.
constexpr double kSharedCore = 1.35;

}  // namespace

std::vector<int> default_depths() { return parse_depths("0..50:5"); }

Arguments ruby_in(const std::string& mode) {
  return mode == "nojit" ? Arguments{ruby()} : Arguments{ruby(), "--" + mode};
}

Command run_on_ruby(Arguments arguments) {
  arguments.insert(arguments.begin(), {"run", "--ruby", ruby(), "--format", "csv"});
  return testing::supercall_command(arguments);
}

Costs costs_in(const testing::Result& csv) {
  Costs costs;
  for (const testing::CsvRow& row : csv.csv()) {
    if (row.at("ns_per_call").empty()) continue;
    costs[row.at("executable")][parse_depth(row.at("depth"))] = testing::number(row, "ns_per_call");
  }
  return costs;
}

Costs reference_pass(const std::vector<std::string>& modes, const std::vector<int>& depths) {
  Costs costs;
  for (const int depth : depths) {
    for (const std::string& mode : modes) {
      Arguments command = ruby_in(mode);
      command.insert(command.end(),
                     {"--disable-gems", SUPERCALL_SOURCE "/bench/experiments/reference.rb",
                      std::to_string(depth), "0.05"});
      costs[mode][depth] = std::stod(timed({command}).result.out);
    }
  }
  return costs;
}

Costs typical(const std::vector<Costs>& passes) {
  Costs all = passes.front();
  for (auto& [mode, by_depth] : all) {
    for (auto& [depth, ns] : by_depth) {
      std::vector<double> logarithms;
      logarithms.reserve(passes.size());
      for (const Costs& pass : passes) logarithms.push_back(std::log(pass.at(mode).at(depth)));
      const double slowest = std::ranges::min(logarithms) + std::log(kSharedCore);
      std::erase_if(logarithms, [&](double logarithm) { return logarithm > slowest; });
      ns = std::exp(plain_mean(logarithms).centre);
    }
  }
  return all;
}

double ratio_at(const Costs& costs, int depth) {
  return costs.at("nojit").at(depth) / costs.at("yjit").at(depth);
}

double ratio_spread(const std::vector<Costs>& runs) {
  std::vector<double> spreads;
  for (const int depth : default_depths()) {
    if (depth == 0) continue;
    std::vector<double> ratios;
    ratios.reserve(runs.size());
    for (const Costs& run : runs) ratios.push_back(ratio_at(run, depth));
    const Location mean = plain_mean(ratios);
    spreads.push_back(mean.standard_error * std::sqrt(static_cast<double>(runs.size())) /
                      mean.centre);
  }
  return median(spreads);
}

std::string percent(double fraction) { return fmt::format("{:.1f}%", 100 * fraction); }

}  // namespace supercall::bench
