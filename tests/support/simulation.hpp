#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "drivers/passes/runner.hpp"
#include "results/stats/analysis.hpp"

// The real measuring core on simulated workers and a simulated clock: quick, and the same each
// time.
namespace supercall::testing {

// How one executable behaves. Times are in nanoseconds.
struct Model {
  std::string name = "a";
  // What a process's first `calls` calls take together. Processes are counted from 0.
  std::function<double(double calls, int process)> total_ns;
  // With a JIT, the loop is compiled at this entry, and its calls are then `speedup` times quicker.
  std::optional<std::int64_t> compiled_at;
  double speedup = 1;
  // Whether the loop is interpreted after all.
  std::function<bool(double calls, int process)> invalidated = [](double, int) { return false; };
  // If it allocates: a collection every so many calls, and its time.
  std::int64_t calls_per_collection = 0;
  double collection_ns = 0;
  // Whether its calls wait for other threads.
  bool waits = false;
  // The standard deviations of the logarithms of a process's speed, and of an order's.
  double between_processes = 0.01;
  double between_orders = 0.01;
  std::function<double(int process)> start_ns = [](int) { return 50e6; };
};

// Every call takes `ns`.
std::function<double(double, int)> steady(double ns);

struct Simulation {
  // The first is the baseline of the others.
  std::vector<Model> models;
  // Empty for a job.
  std::vector<int> depths;
  // More jobs, compared with the first: how many times as much each one's calls cost.
  std::vector<double> rivals;
  std::int64_t loop_count = 0;
  // How many times slower the machine is at a time, in seconds; and how a loop follows that.
  std::function<double(double)> slowness = [](double) { return 1; };
  double sensitivity = 0.7;
  double precision = 0.02;
  std::optional<double> fail_if_slower;
  std::optional<Clock::duration> max_time;
  std::vector<int> cpus{0, 1};
  std::uint64_t seed = 1;
  // Run after the timing.
  Pass* pass = nullptr;
};

class SimulatedRun {
 public:
  explicit SimulatedRun(const Simulation& simulation);
  SimulatedRun(const SimulatedRun&) = delete;
  SimulatedRun& operator=(const SimulatedRun&) = delete;

  // Of the first row.
  [[nodiscard]] const Cost& cost(std::size_t executable = 0) const;
  [[nodiscard]] double ns(std::size_t executable = 0) const {
    return cost(executable).ns.value.value();
  }
  [[nodiscard]] const Recipe& recipe(std::size_t executable = 0) const {
    return cost(executable).cell->recipes.at(0);
  }
  // All that is said beside its tables.
  [[nodiscard]] std::string notes() const;

  Record record;
  std::optional<Analysis> analysis;
  double seconds = 0;
};

}  // namespace supercall::testing
