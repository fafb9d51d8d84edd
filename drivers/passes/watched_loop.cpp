#include "drivers/passes/watched_loop.hpp"

#include <algorithm>

#include "drivers/calibrate/choices.hpp"
#include "drivers/calibrate/replay.hpp"
#include "drivers/perf/availability.hpp"

namespace supercall {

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

WatchedLoop::WatchedLoop(Process& process, const Loop& loop, Clock::duration length)
    : process_(&process),
      loop_(&loop),
      holds_gc_(loop.recipe.gc_off && (loop.recipe.once || !loop.recipe.object_sizes.empty())) {
  if (loop.recipe.once) {
    order_ = {.depth = loop.depth, .calls = loop.recipe.window};
    return;
  }
  Recipe recipe = loop.recipe;
  if (recipe.short_slices) set_span(recipe, kWindowNs / recipe.call_ns);
  const std::int64_t windows =
      recipe.windows * whole(std::chrono::duration<double, std::nano>(length).count() /
                             recipe.call_ns / static_cast<double>(recipe.span()));
  // With the collector off, it must run between windows, while perf is off too.
  stretches_ = holds_gc_ ? windows : 1;
  order_ = {loop.depth, windows / stretches_, recipe.lead, 0,
            std::max<std::int64_t>(1, recipe.window - (2 * recipe.lead))};
  // One window fills the caches again, as in timing.
  run(piece_of(loop.depth, loop.recipe, 0, static_cast<int>(loop.recipe.windows)).orders);
}

WatchedLoop::Seen WatchedLoop::calls(PerfSession& perf) { return watch(perf, order_); }

WatchedLoop::Seen WatchedLoop::empty_turns(PerfSession& perf) {
  Order empty = order_;
  std::swap(empty.turns, empty.calls);
  return watch(perf, empty);
}

void WatchedLoop::run(std::vector<Order> orders) {
  process_->time(std::move(orders), false);
  Process::await({process_, 1});
  if (!process_->failure_of(*loop_).empty()) throw MeasureError(process_->failure_of(*loop_));
}

WatchedLoop::Seen WatchedLoop::watch(PerfSession& perf, const Order& order) {
  Seen seen{stretches_ * order_.repeats * order_.calls};
  for (std::int64_t stretch = 0; stretch < stretches_; ++stretch) {
    if (holds_gc_) process_->worker->ask(HoldCollector{true});
    perf.enable();
    run({order});
    std::ranges::move(perf.disable(), std::back_inserter(seen.lines));
    if (holds_gc_) process_->worker->ask(HoldCollector{false});
  }
  return seen;
}

}  // namespace supercall
