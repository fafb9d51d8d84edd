#pragma once

#include <deque>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "drivers/calibrate/proof.hpp"
#include "drivers/schedule/plan.hpp"

namespace supercall {

// One cell's loop in one process.
struct Loop {
  // Its place in the group.
  std::size_t row = 0;
  int depth = 0;
  Recipe recipe;
  // Why it cannot be measured, or empty.
  std::string failure;
  // So far: all of its calls, and its repeats of warming up.
  std::int64_t calls = 0;
  std::int64_t warmed = 0;
  // Whether a steady loop has been seen to allocate.
  bool allocates = false;
  // By the latest proof.
  bool compiled = false;
};

// One fresh process with some of a group's loops. Requests are posted with what to do on their
// reply, and await() takes the replies in, so that many processes can work at once. Nothing here
// throws MeasureError: a fault is kept with the loop that caused it, or else with the process.
class Process {
 public:
  // It has a loop for each of the executable's cells that `has_loop`, with the cell's recipe if it
  // has one yet. It must not move once it has started.
  Process(const Group& its_group, std::size_t its_executable, const Runtime& its_runtime,
          Worker& its_worker, const std::function<bool(std::size_t row, const Cell&)>& has_loop);

  // Gives each a fresh process of its worker.
  static void start(std::span<Process> processes);
  // Until every request has had its reply, those that replies lead to included.
  static void await(std::span<Process> processes);

  // If the process dies over it, `suspect` alone is to blame, unless that is null.
  template <class Kind>
  void post(Kind request, double expected_ns, Loop* suspect,
            std::type_identity_t<std::function<void(typename Kind::Reply&)>> then) {
    post_any(std::move(request), expected_ns, suspect, [then = std::move(then)](Reply& reply) {
      if (then) then(std::get<typename Kind::Reply>(reply));
    });
  }

  // Posts a Time. A fault in one of the orders goes to its loop.
  void time(std::vector<Order> orders, bool gc_off, std::function<void(const Timings&)> then = {},
            double expected_ns = 0);

  // Fails the process unless the JIT that is on is the one asked for.
  void check_jit(const std::string& jit_on);

  [[nodiscard]] bool alive() const { return alive_; }
  // The loops that can still be run.
  [[nodiscard]] std::vector<Loop*> live_loops();
  // Why the loop failed, or its process; empty if neither did, or if another loop ended it.
  [[nodiscard]] const std::string& failure_of(const Loop& loop) const;
  [[nodiscard]] Cell& cell_of(const Loop& loop) const {
    return *group->cells[loop.row][executable];
  }
  [[nodiscard]] bool has_jit() const { return runtime->jit != nullptr; }

  const Group* group;
  std::size_t executable;
  const Runtime* runtime;
  Worker* worker;
  // Deepest first: a JIT then lays a shared hierarchy out as it would each depth's own.
  std::vector<Loop> loops;
  InterpretedTurn interpreted;
  // As of the latest Time, and whether it differs from the one before.
  std::int64_t compilation = 0;
  bool has_just_compiled = false;
  std::vector<std::string> notes;

 private:
  struct Pending {
    Clock::duration expected;
    Loop* suspect;
    std::function<void(Reply&)> then;
  };

  void post_any(Request request, double expected_ns, Loop* suspect,
                std::function<void(Reply&)> then);
  void take_reply();
  void guard(Loop* suspect, const std::function<void()>& step);
  Loop* find(int depth);

  std::deque<Pending> pending_;
  bool greeted_ = false;
  bool alive_ = true;
  std::string failure_;
};

// A process for each executable that has a loop to run, on its `nth` worker. `wanted` is by row,
// then by executable.
std::vector<Process> processes_for(const Group& group, Lineup& lineup, std::size_t nth,
                                   const std::vector<std::vector<bool>>& wanted);

}  // namespace supercall
