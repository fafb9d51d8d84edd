#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "drivers/measure/trend.hpp"
#include "drivers/process/child.hpp"
#include "drivers/runtime/protocol.hpp"

namespace supercall {

// What the first process learns about a cell, so that later ones get ready in one request.
struct Calibration {
  // One turn of the calling loop, roughly.
  double turn_ns = 0;
  // How many repeats got the loop compiled.
  std::int64_t repeats = 0;
  // In one slice; 0 until the cell is calibrated.
  std::int64_t calls = 0;
  // If the loop leaves compiled code at its call, the empty loop must follow a few calls, so that
  // it runs in the interpreter too.
  std::int64_t lead = 0;
  // A job's first calls, which cost far more than later ones. Each process makes them beforehand.
  std::int64_t early_calls = 0;
  double early_ns = 0;
  // Its one slice is long enough to hold several collections, or a job's occasional slow calls.
  bool collects = false;
  bool never_compiles = false;
  // It was not warmed, because that would take too long.
  bool too_slow = false;
};

struct Conditions {
  // Whether a JIT is on, and must be seen to run the loop.
  bool jit = false;
  bool prove = true;
  bool gc_on = true;
  bool job = false;
  int receivers = 1;
  // The most that one loop's warm-up may take.
  Clock::duration allowance = std::chrono::seconds(10);
};

// What an empty turn takes in one process's interpreter.
struct InterpretedTurn {
  double fastest_ns = 0;
  double latest_ns = 0;

  // What to run, to find out.
  static Order order();
  void accept(const Timing& timing);
  // Whether an empty turn that takes `ns` cannot have been interpreted.
  [[nodiscard]] bool rules_out(double ns) const;
};

// Gets one loop in one process ready for timing: asks for orders to be run until done(). It starts
// no process and reads no clock.
class Warmup {
 public:
  Warmup(int depth, const Calibration& known, const Conditions& conditions);

  [[nodiscard]] bool done() const { return stage_ == Stage::done; }
  [[nodiscard]] std::vector<Order> orders() const;
  // The timings of orders(). Throws MeasureError if the clock stands still or the cost never
  // settles.
  void accept(std::span<const Timing> timings, const InterpretedTurn& interpreted);

  // Whether a JIT is on but does not run the loop.
  [[nodiscard]] bool not_compiled() const { return conditions_.jit && !compiled_; }
  [[nodiscard]] const Calibration& calibration() const { return calibration_; }

  // Once done: orders of which the last one's last repeat is a slice. `phase`, from 0 to 1, moves
  // it against the collector's cycle.
  [[nodiscard]] std::vector<Order> slice_orders(double phase) const;
  // Whether a slice is so long that one is enough for a process.
  [[nodiscard]] bool long_slice() const { return calibration_.collects || slow(); }

 private:
  enum class Stage : std::uint8_t { glance, warm, exits, size, collections, bursts, done };

  [[nodiscard]] bool slow() const;
  [[nodiscard]] std::int64_t slice_repeats() const;
  [[nodiscard]] std::int64_t warm_calls() const;
  [[nodiscard]] std::int64_t exit_turns() const;
  [[nodiscard]] std::int64_t calls_wanted() const;
  [[nodiscard]] bool collects_rarely(const Timing& timing) const;
  void begin_warming(std::int64_t repeats);
  void after_warming(bool compiled);
  void after_sizing(const Timing& timing, const InterpretedTurn& interpreted);
  bool starts_over();
  void after_bursts(const Timing& timing);
  void after_collecting(const Timing& timing);
  void settle_on(std::int64_t calls);

  int depth_;
  Calibration calibration_;
  Conditions conditions_;
  Stage stage_ = Stage::glance;
  bool compiled_ = false;
  bool allocates_ = false;
  int glances_ = 0;
  int exits_seen_ = 0;
  int falls_ = 0;
  std::int64_t repeats_ = 0;
  std::int64_t warmed_ = 0;
  std::int64_t trial_calls_ = 0;
  std::int64_t calls_made_ = 0;
  Trend trend_;
  // How many calls a job's long reading is to have.
  std::int64_t burst_calls_ = 0;
  // What a job's slices will be unless a long one reads higher.
  std::int64_t short_calls_ = 0;
  // A turn, by the stage before this one.
  double short_turn_ns_ = 0;
  // An empty turn in the interpreter: the unit in which collecting is reckoned.
  double interpreted_turn_ns_ = 0;
};

// Throws MeasureError if a loop that must have taken time took none.
void check_clock(const Timing& timing, const Order& order);

}  // namespace supercall
