#include "tests/support/synthetic.hpp"

#include <fmt/chrono.h>
#include <fmt/format.h>
#include <cmath>
#include <numeric>
#include <random>

#include "results/model/baselines.hpp"
#include "results/run/merge.hpp"

namespace supercall::testing {

Sample sample_costing(double ns, int round) {
  constexpr std::int64_t kCalls = 10'000;
  return {.round = round,
          .calls = kCalls,
          .empty_ns = {10 * kCalls},
          .call_ns = {std::llround((10 + ns) * kCalls)}};
}

Cell cell_costing(const std::string& executable, int depth, const std::vector<double>& costs) {
  Cell cell{.depth = depth, .executable = executable};
  for (const double ns : costs)
    cell.samples.push_back(sample_costing(ns, static_cast<int>(cell.samples.size())));
  return cell;
}

Record two_executables(const std::string& id) {
  Record record;
  record.id = id;
  record.machine = {"box", "cpu", "6.1"};
  record.precision = 0.02;
  const Executable interpreter{.name = "nojit",
                               .build = "ruby",
                               .mode = "nojit",
                               .description = "ruby 4.0",
                               .identity = "sha256:1",
                               .machine = record.machine};
  Executable jit = interpreter;
  jit.name = jit.mode = "yjit";
  jit.flags = {"--yjit"};
  jit.baseline = "nojit";
  jit.gated = true;
  record.executables = {interpreter, jit};
  record.benchmarks = {{.name = "zsuper", .description = "bare super"}};
  return record;
}

Record sweep_costing(const std::vector<int>& depths,
                     const std::function<double(const std::string&, int)>& cost,
                     std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> noise(1, 0.01);
  Record record = two_executables("run" + std::to_string(seed));
  for (const int depth : depths) {
    for (const Executable& executable : record.executables) {
      std::vector<double> costs(12);
      for (double& ns : costs) ns = cost(executable.name, depth) * noise(random);
      record.benchmarks[0].cells.push_back(cell_costing(executable.name, depth, costs));
    }
  }
  return record;
}

Record builds_record(const std::vector<std::string>& builds,
                     const std::vector<std::string>& modes) {
  Record record = two_executables();
  record.executables.clear();
  record.benchmarks.clear();
  for (const std::string& build : builds) {
    for (const std::string& mode : modes) {
      record.executables.push_back(
          {.name = builds.size() == 1 ? mode : fmt::format("{}/{}", build, mode),
           .build = build,
           .mode = mode,
           .description = fmt::format("ruby 4.1.0dev (2027-01-01 master {}) [x86_64-linux]", build),
           .identity = "sha256:" + build,
           .machine = record.machine});
    }
  }
  choose_baselines(record.executables);
  return record;
}

void fill(Record& record, const std::vector<std::string>& shapes, const std::vector<int>& depths,
          const CostOf& cost, double noise, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::normal_distribution<double> normal;
  record.id = "run" + std::to_string(seed);
  for (const std::string& shape : shapes) {
    Benchmark& benchmark = record.benchmarks.emplace_back(
        Benchmark{shape, shape == "direct" ? "control without super" : "a chain"});
    for (const int depth : depths) {
      for (const Executable& executable : record.executables) {
        std::vector<double> costs(12, cost(shape, executable, depth));
        for (double& ns : costs) ns *= std::exp(noise * normal(random));
        benchmark.cells.push_back(cell_costing(executable.name, depth, costs));
      }
    }
  }
}

Record merged(const std::vector<Record>& records) {
  std::vector<SavedRecord> parts;
  parts.reserve(records.size());
  for (const Record& record : records)
    parts.push_back({fmt::format("m{}.json", parts.size() + 1), record});
  return merge(std::move(parts));
}

Record nightly_record(int night, int cells, const std::function<double(int depth)>& factor,
                      std::uint64_t seed, double slowness) {
  constexpr std::time_t kNewYear = 1'798'761'600;
  Record record = builds_record({"fixed", "trunk"}, {"yjit"});
  for (Executable& it : record.executables) it.name = it.build;
  record.executables[1].baseline = "fixed";
  record.executables[1].identity = fmt::format("sha256:{}", night);
  record.executables[1].description =
      fmt::format("ruby 4.1.0dev (2027-01-01T00:00:00Z master r{}) [x86_64-linux]", night);
  record.started =
      fmt::format("{:%FT%TZ}", fmt::gmtime(kNewYear + (std::time_t{86'400} * night) + 3600));
  std::vector<int> depths(static_cast<std::size_t>(cells));
  std::iota(depths.begin(), depths.end(), 1);
  seed = (seed * 10'007) + static_cast<std::uint64_t>(night);
  std::mt19937_64 random(~seed);
  // 0.4% from night to night and 0.3% from the processes make 0.5%.
  std::normal_distribution<double> tonight(1, 0.004);
  fill(
      record, {"zsuper"}, depths,
      [&](const std::string&, const Executable& it, int depth) {
        return 30.0 * depth * slowness * (it.name == "trunk" ? factor(depth) * tonight(random) : 1);
      },
      0.003 * std::sqrt(12.0 / 2), seed);
  return record;
}

}  // namespace supercall::testing
