#include "drivers/passes/jit_counters.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/calibrate/choices.hpp"
#include "drivers/calibrate/replay.hpp"
#include "results/model/counter_families.hpp"

namespace supercall {
namespace {

// Slow code gets fewer calls, so that they take no longer than this without counting.
constexpr double kLongestCountNs = 0.5e9;
// The calls are made three times, and counting can make them ten times slower.
constexpr double kCountingCost = 30;

// The same for all executables at one depth, unless only whole spans stand for the loop.
std::int64_t calls_to_count(const Process& process, const Loop& loop) {
  if (loop.recipe.once) return loop.recipe.window;
  double calls = kCountedCalls;
  for (const Cell* cell : process.group->cells[loop.row]) {
    if (!cell->recipes.empty())
      calls = std::min(calls, kLongestCountNs / cell->recipes.back().call_ns);
  }
  const std::int64_t unit =
      loop.recipe.witness ? loop.recipe.span() : process.group->workload->receivers();
  return std::max<std::int64_t>(1, static_cast<std::int64_t>(calls) / unit) * unit;
}

JitCounters count(const Process& process, const Loop& loop) {
  const Jit& jit = *process.runtime->jit;
  const std::int64_t calls = calls_to_count(process, loop);
  const CountJit request{loop.depth, loop.recipe.once, calls, std::string(jit.counters)};
  const double ns = kSlack * kCountingCost * static_cast<double>(calls) * loop.recipe.call_ns;
  JitCounters counters{calls, process.worker->ask(request, nanoseconds(ns))};
  std::erase_if(counters.values, [&](const auto& counter) {
    const auto& [key, value] = counter;
    // Times and sizes belong to the process, not to the calls.
    return (value == 0 && !is_standard_counter(key)) ||
           unit_of(family_of(jit.name, key), key) != CounterUnit::count;
  });
  return counters;
}

class CounterPass : public Pass {
 public:
  explicit CounterPass(Record& record)
      : Pass({.name = "--jit-stats", .spoils_proof = true}), record_(&record) {}

  std::vector<Worker*> workers(Runtime& runtime, std::size_t /*count*/) override {
    if (runtime.jit == nullptr) return {};
    Launch launch = runtime.launch;
    if (launch.flags.emplace_back(runtime.jit->counters_flag(runtime.version)).empty()) {
      add_note(record_->notes,
               fmt::format("{}: --jit-stats cannot read counters from Ruby {}'s {}.",
                           runtime.executable.name, runtime.version, runtime.jit->name));
      return {};
    }
    if (std::exchange(runtime_, &runtime) != &runtime)
      worker_ = runtime.connect(launch, runtime.options);
    return {worker_.get()};
  }

  void look(std::span<Process> processes) override {
    const Process& process = processes.front();
    for (const Loop& loop : process.loops)
      process.cell_of(loop).jit_counters = count(process, loop);
  }

 private:
  Record* record_;
  const Runtime* runtime_ = nullptr;
  std::unique_ptr<Worker> worker_;
};

}  // namespace

void record_jit_counters(const TimedRun& timed) {
  if (std::ranges::none_of(timed.lineup.runtimes, &Runtime::jit))
    add_note(timed.record.notes, "--jit-stats has nothing to count: no executable has a JIT on.");
  CounterPass pass(timed.record);
  run_pass(pass, timed);
}

}  // namespace supercall
