#include "drivers/measure/jit_counters.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <span>

#include "drivers/measure/trial.hpp"
#include "generators/embedded.hpp"
#include "results/compare/counter_families.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

// Slow code gets fewer calls, so that they take no longer than this without counting.
constexpr double kLongestCountNs = 0.5e9;
// The calls are made three times, counting can make them ten times slower, and so can a busy
// machine.
constexpr double kSlack = 300;

bool was_measured(const Slot& slot) { return slot.runnable() && !slot.cell->samples.empty(); }

// The same for all executables at one depth.
std::int64_t calls_to_count(const std::vector<Slot>& slots, int receivers) {
  double calls = kCountedCalls;
  for (const Slot& slot : slots) {
    if (was_measured(slot)) calls = std::min(calls, kLongestCountNs / slot.calibration.turn_ns);
  }
  return std::max<std::int64_t>(1, static_cast<std::int64_t>(calls) / receivers) * receivers;
}

JitCounters count(Trial& trial, const Loop& loop, std::int64_t calls) {
  const Jit& jit = *trial.runtime().jit;
  trial.worker().send(
      eval_request(fmt::format("count_loop({}, {}) {{ {} }}", loop.depth, calls, jit.counters)));
  const std::chrono::duration<double, std::nano> expected(kSlack * static_cast<double>(calls) *
                                                          loop.warmup.calibration().turn_ns);
  const std::string lines =
      parse_value(trial.worker().receive(std::chrono::duration_cast<Clock::duration>(expected)));
  JitCounters counters{calls};
  for (const std::string_view line : split(lines, '\n')) {
    if (line.empty()) continue;
    const std::size_t space = line.find(' ');
    const std::optional<double> value = parse_number<double>(line.substr(0, space));
    if (!value) throw MeasureError(fmt::format("'{}' is not a counter", printable(line)));
    const std::string key = valid_utf8(line.substr(space + 1));
    if (*value == 0 && !is_standard_counter(key)) continue;
    // Times and sizes belong to the process, not to the calls.
    if (unit_of(family_of(jit.name, key), key) == CounterUnit::count) counters.values[key] = *value;
  }
  return counters;
}

void count_batch(Batch& batch, std::size_t executable, Trial& trial) {
  std::vector<std::size_t> rows;
  for (std::size_t row = batch.depths.size(); row-- > 0;) {
    const Slot& slot = batch.slots[row][executable];
    if (!was_measured(slot)) continue;
    trial.add(batch.depths[row], slot.calibration);
    rows.push_back(row);
  }
  if (rows.empty()) return;
  Trial::warm_up({&trial, 1});
  trial.require_success();
  trial.worker().evaluate(embedded_ruby("counters.rb"));
  for (std::size_t at = 0; at < rows.size(); ++at) {
    std::vector<Slot>& slots = batch.slots[rows[at]];
    slots[executable].cell->jit_counters =
        count(trial, trial.loops()[at], calls_to_count(slots, batch.workload->receivers()));
  }
  Trial::finish({&trial, 1}, false);
}

}  // namespace

void record_jit_counters(const Plan& plan, std::vector<Batch>& batches, Lineup& lineup,
                         Record& record) {
  // The timing runs have shown what gets the loops compiled, and counting would spoil that proof.
  const Conditions conditions{
      .prove = false, .gc_on = plan.gc_on, .allowance = Clock::duration::max()};
  if (std::ranges::none_of(lineup.runtimes, &Runtime::jit)) {
    add_note(record.notes, "--jit-stats has nothing to count: no executable has a JIT on.");
  }
  for (std::size_t executable = 0; executable < lineup.runtimes.size(); ++executable) {
    const Runtime& runtime = lineup.runtimes[executable];
    if (runtime.jit == nullptr || !runtime.failure.empty()) continue;
    const std::string& name = runtime.executable.name;
    const std::string flag = runtime.jit->counters_flag(runtime.version);
    if (flag.empty()) {
      add_note(record.notes, fmt::format("{}: --jit-stats cannot read counters from Ruby {}'s {}.",
                                         name, runtime.version, runtime.jit->name));
      continue;
    }
    const std::unique_ptr<Worker> worker = runtime.worker_with({flag});
    for (Batch& batch : batches) {
      Trial trial(runtime, *worker, *batch.workload, conditions);
      try {
        count_batch(batch, executable, trial);
      } catch (const MeasureError& error) {
        // require_success has the name in front already.
        const std::string cause = error.what();
        add_note(record.errors,
                 fmt::format("--jit-stats failed on {}: {}{}", batch.workload->name,
                             cause.starts_with(name + ": ") ? "" : name + ": ", cause));
      }
    }
  }
}

}  // namespace supercall
