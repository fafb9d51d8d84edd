#include "drivers/measure/process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "drivers/calibrate/choices.hpp"
#include "drivers/calibrate/replay.hpp"

namespace supercall {

Process::Process(const Group& its_group, std::size_t its_executable, const Runtime& its_runtime,
                 Worker& its_worker,
                 const std::function<bool(std::size_t row, const Cell&)>& has_loop)
    : group(&its_group), executable(its_executable), runtime(&its_runtime), worker(&its_worker) {
  for (std::size_t row = group->depths.size(); row-- > 0;) {
    const Cell& cell = *group->cells[row][executable];
    if (has_loop(row, cell))
      loops.push_back(
          {row, group->depths[row], cell.recipes.empty() ? Recipe{} : cell.recipes.back()});
  }
}

void Process::guard(Loop* suspect, const std::function<void()>& step) {
  if (!alive_) return;
  try {
    step();
  } catch (const MeasureError& error) {
    // Waiting for each other loop to hang too would take too long.
    const bool hung = dynamic_cast<const WorkerTimeout*>(&error) != nullptr;
    (suspect != nullptr && !hung ? suspect->failure : failure_) = error.what();
    alive_ = false;
    pending_.clear();
  }
}

void Process::start(std::span<Process> processes) {
  for (Process& process : processes) process.guard(nullptr, [&] { process.worker->retire(); });
  for (Process& process : processes) {
    std::vector<int> depths;
    depths.reserve(process.loops.size());
    for (const Loop& loop : process.loops) depths.push_back(loop.depth);
    process.guard(nullptr, [&] {
      process.worker->load(worker_program(*process.group->workload, depths,
                                          process.runtime->context,
                                          process.loops.front().recipe.once));
    });
  }
}

void Process::await(std::span<Process> processes) {
  for (bool busy = true; busy;) {
    busy = false;
    for (Process& process : processes) {
      process.take_reply();
      busy |= !process.pending_.empty();
    }
  }
}

void Process::take_reply() {
  if (!std::exchange(greeted_, true)) guard(nullptr, [&] { check_jit(worker->hello().jit); });
  if (pending_.empty()) return;
  const Pending next = std::move(pending_.front());
  pending_.pop_front();
  guard(next.suspect, [&] {
    Reply reply = worker->receive(next.expected);
    next.then(reply);
  });
}

void Process::check_jit(const std::string& jit_on) {
  const std::string& mode = runtime->executable.mode;
  if (jit_on == mode) return;
  guard(nullptr, [&] {
    throw MeasureError(jit_on == kNoJit
                           ? fmt::format("{} did not come on{}", mode, worker->stderr_tail())
                           : fmt::format("should run as {}, but has {} on", mode, jit_on));
  });
}

void Process::post_any(Request request, double expected_ns, Loop* suspect,
                       std::function<void(Reply&)> then) {
  Clock::duration expected = nanoseconds(kSlack * expected_ns);
  if (runtime->runs_a_compiler()) {
    for (const Loop& loop : loops) expected += kPerCompiledMethod * (loop.depth + 10);
  }
  guard(nullptr, [&] {
    worker->send(std::move(request));
    pending_.push_back({expected, suspect, std::move(then)});
  });
}

Loop* Process::find(int depth) {
  const auto loop = std::ranges::find(loops, depth, &Loop::depth);
  return loop == loops.end() ? nullptr : &*loop;
}

void Process::time(std::vector<Order> orders, bool gc_off, std::function<void(const Timings&)> then,
                   double expected_ns) {
  if (orders.empty()) return;
  std::vector<Loop*> owners;
  for (const Order& order : orders) {
    Loop* const loop = owners.emplace_back(find(order.depth));
    if (loop == nullptr) continue;
    loop->calls += order.all_calls();
    expected_ns += static_cast<double>(order.all_calls()) * loop->recipe.call_ns;
  }
  Loop* const last = owners.back();
  const bool one_loop =
      std::ranges::all_of(owners, [&](Loop* it) { return it == last || it == nullptr; });
  post(Time{std::move(orders), gc_off}, expected_ns, one_loop ? last : nullptr,
       [this, owners, then = std::move(then)](const Timings& reply) {
         has_just_compiled = std::exchange(compilation, reply.compilation) != reply.compilation;
         for (std::size_t at = 0; at < owners.size(); ++at) {
           const std::string& fault = reply.timings[at].fault;
           if (fault.empty()) continue;
           if (owners[at] == nullptr) throw MeasureError(fault);
           if (owners[at]->failure.empty()) owners[at]->failure = fault;
         }
         if (then) then(reply);
       });
}

std::vector<Loop*> Process::live_loops() {
  std::vector<Loop*> live;
  for (Loop& loop : loops) {
    if (alive_ && loop.failure.empty()) live.push_back(&loop);
  }
  return live;
}

const std::string& Process::failure_of(const Loop& loop) const {
  return loop.failure.empty() ? failure_ : loop.failure;
}

std::vector<Process> processes_for(const Group& group, Lineup& lineup, std::size_t nth,
                                   const std::vector<std::vector<bool>>& wanted) {
  std::vector<Process> processes;
  for (std::size_t at = 0; at < lineup.runtimes.size(); ++at) {
    if (std::ranges::none_of(wanted, [&](const auto& row) { return row[at]; })) continue;
    Runtime& runtime = lineup.runtimes[at];
    processes.emplace_back(group, at, runtime, runtime.worker(nth),
                           [&](std::size_t row, const Cell&) { return wanted[row][at]; });
  }
  return processes;
}

}  // namespace supercall
