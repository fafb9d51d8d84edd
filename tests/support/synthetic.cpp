#include "tests/support/synthetic.hpp"

#include <cmath>
#include <random>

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

}  // namespace supercall::testing
