#include "drivers/measure/trial.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "results/text/text.hpp"

namespace supercall {
namespace {

using namespace std::chrono_literals;

constexpr int kTriesWithoutCompiling = 6;
// A call runs this much slower than expected on a busy machine, or before it is compiled.
constexpr double kSlack = 10;
constexpr auto kPerCompiledMethod = 10s;

void add_slice(Loop& loop, const Order& order, const Timing& timing) {
  if (timing.call_ns.back() == 0) throw MeasureError("measured its calls as 0 ns");
  check_clock(timing, order);
  Sample& sample = loop.sample;
  sample.calls = order.calls;
  sample.empty_ns.push_back(timing.empty_ns.back());
  sample.call_ns.push_back(timing.call_ns.back());
  // The slice's share of all the calls that the order made.
  sample.objects += std::llround(static_cast<double>(timing.objects) *
                                 static_cast<double>(order.calls) / order.all_calls());
  sample.collections += timing.collections;
  sample.not_compiled = loop.warmup.not_compiled();
}

}  // namespace

Trial::Trial(const Runtime& runtime, Worker& worker, const Workload& workload,
             Conditions conditions)
    : runtime_(&runtime), worker_(&worker), workload_(&workload), conditions_(conditions) {
  conditions_.jit = runtime.jit != nullptr;
  conditions_.job = workload.is_job();
  conditions_.receivers = workload.receivers();
}

void Trial::add(int depth, const Calibration& known) {
  loops_.push_back({depth, Warmup(depth, known, conditions_)});
}

void Trial::guard(Loop* suspect, auto step) {
  if (!alive_) return;
  try {
    step();
  } catch (const MeasureError& error) {
    // Waiting for each other loop to hang too would take too long.
    const bool hung = dynamic_cast<const WorkerTimeout*>(&error) != nullptr;
    (suspect != nullptr && !hung ? suspect->failure : failure_) = error.what();
    alive_ = false;
  }
}

void Trial::require_success() const {
  const auto failed =
      std::ranges::find_if(loops_, [](const Loop& it) { return !it.failure.empty(); });
  if (failure_.empty() && failed == loops_.end()) return;
  throw MeasureError(fmt::format("{}: {}", runtime_->executable.name,
                                 failure_.empty() ? failed->failure : failure_));
}

Clock::duration Trial::expected(std::span<const Order> orders) const {
  Clock::duration total{};
  for (const Order& order : orders) {
    const auto loop = std::ranges::find(loops_, order.depth, &Loop::depth);
    if (loop == loops_.end()) continue;
    total += std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double, std::nano>(
        kSlack * order.all_calls() * loop->warmup.calibration().turn_ns));
    if (runtime_->runs_a_compiler()) {
      total += kPerCompiledMethod * (order.depth + 10);
    }
  }
  return total;
}

void Trial::check_jit(const std::string& jit_on) const {
  const std::string& mode = runtime_->executable.mode;
  if (jit_on == mode) return;
  throw MeasureError(jit_on == kNoJit
                         ? fmt::format("{} did not come on{}", mode, worker_->stderr_tail())
                         : fmt::format("should run as {}, but has {} on", mode, jit_on));
}

void Trial::load() {
  std::vector<int> depths;
  depths.reserve(loops_.size());
  for (const Loop& loop : loops_) depths.push_back(loop.depth);
  worker_->load(runtime_->executable.mode == kNative ? "" : worker_program(*workload_, depths));
  if (conditions_.job) discount_waiting();
}

// A long slice cannot slip between the turns of other processes, as a short one does.
void Trial::discount_waiting() { worker_->tell(eval_request("discount_waiting")); }

// Loops that have never run get a request each, so that a crash can be blamed on the right one.
void Trial::send_warmup() {
  requests_.clear();
  for (Loop& loop : loops_) {
    if (loop.warmup.done() || !loop.failure.empty()) continue;
    if (requests_.empty() && conditions_.jit) requests_.push_back({{}, {InterpretedTurn::order()}});
    if (requests_.empty() || loop.warmup.calibration().calls == 0) requests_.emplace_back();
    requests_.back().loops.push_back(&loop);
    std::ranges::copy(loop.warmup.orders(), std::back_inserter(requests_.back().orders));
  }
  for (const Request& request : requests_) worker_->send(time_request(request.orders, true));
}

void Trial::receive_warmup() {
  guard(nullptr, [&] { check_jit(worker_->hello().jit); });
  for (const Request& request : requests_) {
    guard(request.loops.size() == 1 ? request.loops.front() : nullptr,
          [&] { accept_warmup(request); });
  }
}

void Trial::accept_warmup(const Request& request) {
  const Times times = parse_times(worker_->receive(expected(request.orders)), request.orders);
  compilation_ = times.compilation;
  std::span<const Timing> rest = times.timings;
  if (request.orders.front().depth == kInterpretedLoop) {
    if (!rest.front().raised.empty()) throw MeasureError(rest.front().raised);
    interpreted_.accept(rest.front());
    rest = rest.subspan(1);
  }
  for (Loop* loop : request.loops) {
    const std::span<const Timing> its = rest.first(loop->warmup.orders().size());
    rest = rest.subspan(its.size());
    for (const Timing& timing : its) {
      if (loop->failure.empty()) loop->failure = timing.raised;
    }
    if (loop->failure.empty()) loop->warmup.accept(its, interpreted_);
  }
}

// A new heap grows, touches its pages and runs start-up's finalizers during its first collections.
// The slice with the most calls is the surest to hold some.
void Trial::warm_heap() {
  requests_.clear();
  const bool long_slices =
      std::ranges::any_of(loops_, [](const Loop& loop) { return loop.warmup.long_slice(); });
  if (long_slices && !conditions_.job && runtime_->executable.mode != kNative) discount_waiting();
  const auto collecting_calls = [&](const Loop& loop) {
    const Calibration& calibration = loop.warmup.calibration();
    return can_time(loop) && calibration.collects ? calibration.calls : 0;
  };
  const auto most = std::ranges::max_element(loops_, {}, collecting_calls);
  if (most == loops_.end() || collecting_calls(*most) < 2) return;
  const std::vector<Order> orders{{most->depth, 2, 0, 0, collecting_calls(*most)}};
  requests_.push_back({{}, orders});
  worker_->send(time_request(orders, true));
}

void Trial::warm_up(std::span<Trial> trials) {
  const auto each = [&](auto step) {
    for (Trial& trial : trials) trial.guard(nullptr, [&] { step(trial); });
  };
  const auto busy = [](const Trial& trial) { return trial.alive_ && !trial.requests_.empty(); };
  each([](Trial& trial) { trial.worker_->retire(); });
  each([](Trial& trial) {
    trial.load();
    trial.send_warmup();
  });
  while (std::ranges::any_of(trials, busy)) {
    each([](Trial& trial) {
      trial.receive_warmup();
      if (trial.alive_) trial.send_warmup();
    });
  }
  each([](Trial& trial) { trial.warm_heap(); });
  each([](Trial& trial) {
    trial.receive_warmup();
    trial.worker_->catch_up();
  });
}

void Trial::time(const std::vector<Loop*>& loops, double phase) {
  guard(loops.size() == 1 ? loops.front() : nullptr, [&] {
    std::vector<Order> orders;
    std::vector<Loop*> owners;
    for (Loop* loop : loops) {
      std::ranges::copy(loop->warmup.slice_orders(phase), std::back_inserter(orders));
      owners.resize(orders.size(), loop);
    }
    Times times;
    for (int tries = 1;; ++tries) {
      times = worker_->time(orders, conditions_.gc_on, expected(orders));
      for (std::size_t at = 0; at < owners.size(); ++at) {
        if (owners[at]->failure.empty()) owners[at]->failure = times.timings[at].raised;
      }
      if (std::exchange(compilation_, times.compilation) == times.compilation) break;
      if (tries == kTriesWithoutCompiling) {
        add_note(notes_, "the JIT never stopped compiling, so that is part of the cost");
        break;
      }
    }
    for (std::size_t at = 0; at < owners.size(); ++at) {
      const bool is_slice = at + 1 == owners.size() || owners[at + 1] != owners[at];
      if (is_slice && owners[at]->failure.empty())
        add_slice(*owners[at], orders[at], times.timings[at]);
    }
  });
}

std::vector<Loop*> Trial::loops_to_prove() {
  std::vector<Loop*> loops;
  if (workload_->is_job() || runtime_->executable.mode == kNative) return loops;
  for (Loop& loop : loops_) {
    if (can_time(loop)) loops.push_back(&loop);
  }
  return loops;
}

void Trial::receive_proof(const std::vector<Loop*>& loops) {
  const std::string value = parse_value(worker_->receive());
  const std::vector<std::string_view> results = split(value, ',');
  check_jit(std::string(results.front()));
  for (std::size_t at = 0; at < loops.size(); ++at) {
    const int frames = loops[at]->depth + workload_->shape->bottom_frames;
    const std::string_view result = at + 1 < results.size() ? results[at + 1] : "";
    if (result.ends_with("wrong")) {
      loops[at]->failure = "the chain returned a wrong answer";
    } else if (result != fmt::format("{} right", frames)) {
      loops[at]->failure = fmt::format("the chain should pass through {} methods, not {}", frames,
                                       printable(result.substr(0, result.find(' '))));
    }
  }
}

void Trial::finish(std::span<Trial> trials, bool with_proof) {
  const auto proves = [&](const Trial& trial) {
    return (with_proof || trial.workload_->is_job()) && trial.runtime_->executable.mode != kNative;
  };
  for (Trial& trial : trials) {
    if (!proves(trial)) continue;
    std::string depths;
    for (const Loop* loop : trial.loops_to_prove()) depths += fmt::format("{},", loop->depth);
    trial.guard(nullptr,
                [&] { trial.worker_->send(eval_request(fmt::format("check([{}])", depths))); });
  }
  for (Trial& trial : trials) {
    if (!proves(trial)) continue;
    trial.guard(nullptr, [&] { trial.receive_proof(trial.loops_to_prove()); });
    if (!trial.alive_ || trial.workload_->job.teardown.empty()) continue;
    try {
      trial.worker_->evaluate("teardown.call; nil");
    } catch (const MeasureError& error) {
      add_note(trial.notes_, fmt::format("its teardown {}", split(error.what(), '\n').front()));
    }
  }
}

}  // namespace supercall
