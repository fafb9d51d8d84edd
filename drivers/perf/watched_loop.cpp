#include "drivers/perf/watched_loop.hpp"

#include <algorithm>
#include <cmath>

#include "drivers/perf/availability.hpp"

namespace supercall {
namespace {

using Nanoseconds = std::chrono::duration<double, std::nano>;

// With the collector off, timing runs this many slices between two collections.
constexpr std::int64_t kSlicesPerCollection = 2;
// A busy machine, and perf's interrupts, make a loop slower than it was.
constexpr double kSlack = 10;

}  // namespace

std::vector<std::pair<int, Slot*>> timed_slots(Batch& batch, std::size_t executable) {
  std::vector<std::pair<int, Slot*>> slots;
  for (std::size_t row = batch.depths.size(); row-- > 0;) {
    Slot& slot = batch.slots[row][executable];
    if (slot.runnable() && slot.proven) slots.emplace_back(batch.depths[row], &slot);
  }
  return slots;
}

Trial trial_of(const Plan& plan, Batch& batch, std::size_t executable, const Runtime& runtime,
               Worker& worker) {
  Trial trial(runtime, worker, *batch.workload, {.gc_on = plan.gc_on});
  for (const auto& [depth, slot] : timed_slots(batch, executable)) {
    trial.add(depth, slot->calibration);
  }
  return trial;
}

int watchable_pid(Worker& worker) {
  if (const std::optional<int> pid = worker.pid()) return *pid;
  throw MeasureError("perf sees only this machine and its containers; run supercall where Ruby is");
}

std::string attach_problem(Runtime& runtime) {
  try {
    runtime.worker(0).load(idle_program());
    return perf_problem(watchable_pid(runtime.worker(0)));
  } catch (const MeasureError& error) {
    return error.what();
  }
}

WatchedLoop::WatchedLoop(Trial& trial, Loop& loop, bool gc_on, double phase)
    : worker_(&trial.worker()), depth_(loop.depth), calibration_(loop.warmup.calibration()) {
  trial.time({&loop}, phase);
  trial.require_success();
  const Sample& sample = loop.sample;
  // Either figure can have been stretched by another process.
  calibration_.turn_ns = std::min(calibration_.turn_ns, static_cast<double>(sample.call_ns.back()) /
                                                            static_cast<double>(sample.calls));
  holds_gc_ = !gc_on && sample.objects > 0;
}

std::int64_t WatchedLoop::calls_lasting(Clock::duration length) const {
  if (holds_gc_) return kSlicesPerCollection * calibration_.calls;
  // With twice the collections of a slice, one more or less hardly moves a median.
  return std::max<std::int64_t>(2 * calibration_.calls,
                                std::llround(Nanoseconds(length).count() / calibration_.turn_ns));
}

WatchedLoop::Window WatchedLoop::empty_turns(PerfSession& perf, std::int64_t count) {
  return watch(perf, {.depth = depth_, .lead = calibration_.lead, .turns = count});
}

WatchedLoop::Window WatchedLoop::calls(PerfSession& perf, std::int64_t count) {
  return watch(perf, {.depth = depth_, .lead = calibration_.lead, .calls = count});
}

std::int64_t WatchedLoop::call_for(PerfSession& perf, Clock::duration length) {
  const std::int64_t count = calls_lasting(length);
  const std::int64_t windows = std::max<std::int64_t>(
      1, std::llround(Nanoseconds(length).count() / calibration_.turn_ns) / count);
  for (std::int64_t at = 0; at < windows; ++at) watch(perf, {.depth = depth_, .calls = count});
  return windows * count;
}

WatchedLoop::Window WatchedLoop::watch(PerfSession& perf, const Order& order) {
  // The worker's own way to hold the collector would collect while perf is on.
  if (holds_gc_) worker_->evaluate("GC.start(full_mark: false); GC.disable");
  const Nanoseconds expected(kSlack * calibration_.turn_ns * static_cast<double>(order.calls));
  perf.enable();
  const Times times =
      worker_->time({&order, 1}, true, std::chrono::duration_cast<Clock::duration>(expected));
  Window window{perf.disable(), times.compilation};
  if (holds_gc_) worker_->evaluate("GC.enable");
  if (!times.timings.front().raised.empty()) throw MeasureError(times.timings.front().raised);
  return window;
}

}  // namespace supercall
