#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "drivers/measure/warmup.hpp"
#include "drivers/runtime/lineup.hpp"
#include "generators/workload.hpp"

namespace supercall {

// One depth's loop in one process.
struct Loop {
  int depth = 0;
  Warmup warmup;
  // Why this loop cannot be measured, or empty.
  std::string failure;
  // The slices so far.
  Sample sample;
};

// One fresh process with the loops of one workload. Its steps never throw MeasureError: a fault is
// kept with the loop that caused it, or with the trial if no one loop is to blame.
class Trial {
 public:
  // Takes `gc_on`, `prove` and `allowance` from `conditions`.
  Trial(const Runtime& runtime, Worker& worker, const Workload& workload, Conditions conditions);

  // Deepest first: a JIT then lays a shared hierarchy out as it would each depth's own.
  void add(int depth, const Calibration& known = {});

  // Starts all the processes side by side and returns when each is ready for timing, or has failed.
  static void warm_up(std::span<Trial> trials);

  // Adds a slice to each of these loops, in one request. If the JIT compiled something meanwhile,
  // they are all taken again.
  void time(const std::vector<Loop*>& loops, double phase);

  // Proves that the chains are as deep as claimed and give the right result, and runs a job's
  // teardown. Nothing can be timed afterwards.
  static void finish(std::span<Trial> trials, bool with_proof);

  [[nodiscard]] bool alive() const { return alive_; }
  [[nodiscard]] bool can_time(const Loop& loop) const { return alive_ && loop.failure.empty(); }
  [[nodiscard]] const std::string& failure() const { return failure_; }
  [[nodiscard]] const std::vector<std::string>& notes() const { return notes_; }
  // Throws MeasureError with the first fault, if there was any.
  void require_success() const;

  [[nodiscard]] std::vector<Loop>& loops() { return loops_; }
  [[nodiscard]] Worker& worker() { return *worker_; }
  [[nodiscard]] const Runtime& runtime() const { return *runtime_; }

 private:
  // The orders of some loops, sent as one request.
  struct Request {
    std::vector<Loop*> loops;
    std::vector<Order> orders;
  };

  void load();
  void discount_waiting();
  void send_warmup();
  void receive_warmup();
  void accept_warmup(const Request& request);
  void warm_heap();
  void receive_proof(const std::vector<Loop*>& loops);
  void check_jit(const std::string& jit_on) const;
  [[nodiscard]] Clock::duration expected(std::span<const Order> orders) const;
  [[nodiscard]] std::vector<Loop*> loops_to_prove();
  void guard(Loop* suspect, auto step);

  const Runtime* runtime_;
  Worker* worker_;
  const Workload* workload_;
  Conditions conditions_;
  std::vector<Loop> loops_;
  std::vector<Request> requests_;
  InterpretedTurn interpreted_;
  std::int64_t compilation_ = 0;
  bool alive_ = true;
  std::string failure_;
  std::vector<std::string> notes_;
};

}  // namespace supercall
