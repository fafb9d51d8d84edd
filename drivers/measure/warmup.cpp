#include "drivers/measure/warmup.hpp"

#include <algorithm>
#include <cmath>

#include "generators/workload.hpp"

namespace supercall {
namespace {

// A repeat enters the loop twice, and YJIT and ZJIT compile at 30 entries.
constexpr std::int64_t kFirstRepeats = 18;
// Well past MJIT's 10,000 entries.
constexpr std::int64_t kMostRepeats = 18'432;
constexpr std::int64_t kProofTurns = 1'000;
// A compiled empty turn takes a fifth of an interpreted one, or less. Compiled without a profile,
// as by ZJIT at a call threshold of 1, it takes three times as long.
constexpr double kUnlikeInterpreted = 2;
constexpr int kExitsToBeSure = 3;

constexpr double kSliceNs = 25e3;
// The branch predictor needs some calls of a deep chain to settle.
constexpr double kSettlingCalls = 50;
constexpr double kLongSliceNs = 300e3;
// From here on, one call is a slice.
constexpr double kSlowNs = 2e6;
// After another process's turn, a chain 5,000 deep takes this many calls to fill the caches again.
constexpr double kRunInCalls = 12;
constexpr double kLongestRunInNs = 20e6;
constexpr std::int64_t kMostCalls = 20'000'000;

// A slice that allocates grows until it holds this many collections, unless they are a small share
// of the cost.
constexpr std::int64_t kCollections = 4;
constexpr double kSmallShare = 0.03;
// On any machine, collecting an object takes about as long as this many interpreted empty turns.
constexpr double kTurnsPerObject = 3;
constexpr double kShortestCollectingNs = 2e6;
constexpr double kShortestJobCollectingNs = 8e6;
constexpr double kLongestCollectingNs = 250e6;

// What a job keeps makes a heap or a table grow, with a long pause, each time that it doubles. Two
// slices' calls come before a slice, so moving it by up to two more spans one such cycle.
constexpr double kJobCycle = 2;

constexpr double kBurstCheckNs = 60e6;
constexpr double kBursty = 1.15;
// That reading is reached in steps, since a script whose cost grows would take hours over it.
constexpr std::int64_t kBurstStep = 3;
// A cost that goes in cycles would fall again and again.
constexpr int kMostFalls = 2;

double fastest(const std::vector<std::int64_t>& times) {
  return static_cast<double>(std::ranges::min(times));
}

std::int64_t whole(double count) {
  return std::llround(std::clamp(count, 1.0, static_cast<double>(kMostCalls)));
}

double empty_turn_ns(const Timing& timing, const Order& order) {
  return (fastest(timing.empty_ns) - fastest(timing.call_ns)) / static_cast<double>(order.turns);
}

}  // namespace

Order InterpretedTurn::order() { return {kInterpretedLoop, 3, 0, kProofTurns, 0}; }

void InterpretedTurn::accept(const Timing& timing) {
  latest_ns = empty_turn_ns(timing, order());
  if (fastest_ns <= 0 || latest_ns < fastest_ns) fastest_ns = latest_ns;
}

// Each test uses the figure that a change in the machine's speed cannot make it pass with.
bool InterpretedTurn::rules_out(double ns) const {
  return ns * kUnlikeInterpreted < fastest_ns || ns > kUnlikeInterpreted * latest_ns;
}

void check_clock(const Timing& timing, const Order& order) {
  // Fewer turns than this can fit in one tick of a coarse clock.
  constexpr std::int64_t kTurns = 20'000;
  if ((order.calls >= kTurns && fastest(timing.call_ns) == 0) ||
      (order.turns >= kTurns && fastest(timing.empty_ns) == 0)) {
    throw MeasureError("measured a loop as 0 ns: its clock stands still");
  }
}

Warmup::Warmup(int depth, const Calibration& known, const Conditions& conditions)
    : depth_(depth), calibration_(known), conditions_(conditions) {
  if (known.calls > 0) begin_warming(known.repeats);
}

bool Warmup::slow() const { return calibration_.turn_ns >= kSlowNs; }

// A short slice is run twice, the first time to fill the caches and train the branch predictor.
std::int64_t Warmup::slice_repeats() const { return long_slice() ? 1 : 2; }

// Every receiver is seen, and the chain is compiled before the loop, as in a long run.
std::int64_t Warmup::warm_calls() const { return std::max(slow() ? 1 : 4, conditions_.receivers); }

// Enough that the empty turns are not lost beside the calls before them.
std::int64_t Warmup::exit_turns() const {
  return std::max(kProofTurns, whole(static_cast<double>(warm_calls()) * calibration_.turn_ns));
}

std::int64_t Warmup::calls_wanted() const {
  const double slice_ns =
      conditions_.job ? kLongSliceNs
                      : std::clamp(kSettlingCalls * calibration_.turn_ns, kSliceNs, kLongSliceNs);
  return whole(slice_ns / calibration_.turn_ns);
}

void Warmup::begin_warming(std::int64_t repeats) {
  stage_ = Stage::warm;
  const double warm_ns =
      static_cast<double>((warmed_ + repeats) * warm_calls()) * calibration_.turn_ns;
  if (conditions_.jit &&
      std::chrono::duration<double, std::nano>(warm_ns) > conditions_.allowance) {
    calibration_.never_compiles = true;
    calibration_.too_slow = warmed_ == 0;
  }
  // Without a JIT, as many as a slice has: the worker's own code allocates when it first runs.
  repeats_ = conditions_.jit && !calibration_.never_compiles ? repeats : slice_repeats();
}

std::vector<Order> Warmup::orders() const {
  const std::int64_t lead = calibration_.lead;
  switch (stage_) {
    case Stage::glance:
      return {{depth_, 1, 0, 1, 1}};
    case Stage::warm: {
      std::vector<Order> all{{depth_, repeats_, 0, 2, warm_calls()}};
      if (calibration_.early_calls > 0) all.push_back({depth_, 1, 0, 0, calibration_.early_calls});
      if (conditions_.jit) all.push_back({depth_, 3, 0, kProofTurns, 0});
      return all;
    }
    case Stage::exits:
      return {{depth_, 4, warm_calls(), exit_turns(), 0}};
    case Stage::size:
      return {{depth_, slow() ? 1 : 2, lead, trial_calls_, trial_calls_}};
    case Stage::collections:
    case Stage::bursts:
      return {{depth_, 1, lead, 0, trial_calls_}};
    case Stage::done:
      break;
  }
  return {};
}

void Warmup::accept(std::span<const Timing> timings, const InterpretedTurn& interpreted) {
  const std::vector<Order> asked = orders();
  const Timing& first = timings.front();
  check_clock(first, asked.front());
  const auto runs_compiled = [&] {
    return interpreted.rules_out(empty_turn_ns(timings.back(), asked.back()));
  };
  if (asked.front().calls > 0 && calibration_.calls == 0) {
    calibration_.turn_ns =
        std::max(1.0, fastest(first.call_ns)) / static_cast<double>(asked.front().calls);
  }
  calls_made_ += std::llround(asked.front().all_calls());
  if ((stage_ == Stage::collections || stage_ == Stage::bursts) && starts_over()) return;
  switch (stage_) {
    case Stage::glance:
      // The first call can be slow for loading something. Where a repeat is one call, the methods
      // that it calls need twice the repeats.
      if (!slow() || ++glances_ == 2) begin_warming(slow() ? 2 * kFirstRepeats : kFirstRepeats);
      break;
    case Stage::warm:
      after_warming(conditions_.jit && (!conditions_.prove || runs_compiled()));
      break;
    case Stage::exits:
      if (!runs_compiled() && ++exits_seen_ < kExitsToBeSure) break;
      calibration_.lead = exits_seen_ == kExitsToBeSure ? warm_calls() : 0;
      stage_ = Stage::size;
      break;
    case Stage::size:
      after_sizing(first, interpreted);
      break;
    case Stage::collections:
      after_collecting(first);
      break;
    case Stage::bursts:
      after_bursts(first);
      break;
    case Stage::done:
      break;
  }
}

void Warmup::after_warming(bool compiled) {
  compiled_ = compiled;
  warmed_ += repeats_;
  if (conditions_.jit && !compiled && !calibration_.never_compiles) {
    calibration_.never_compiles = warmed_ >= kMostRepeats;
    if (!calibration_.never_compiles) begin_warming(warmed_);
    if (!calibration_.never_compiles) return;
  }
  if (calibration_.calls > 0) {
    stage_ = Stage::done;
    return;
  }
  calibration_.repeats = warmed_;
  // The clock's own cost is in the rough figure, so this errs on the short side.
  trial_calls_ = std::min(calls_wanted(), std::int64_t{10'000});
  stage_ = compiled && calibration_.turn_ns < kLongSliceNs ? Stage::exits : Stage::size;
}

// A new heap's page faults make calls look slow, so a shape that allocates at each level never
// does.
bool Warmup::collects_rarely(const Timing& timing) const {
  const double objects = static_cast<double>(timing.objects) / orders().front().all_calls();
  return (conditions_.job || objects < 2) &&
         objects * kTurnsPerObject * interpreted_turn_ns_ < kSmallShare * calibration_.turn_ns;
}

void Warmup::after_sizing(const Timing& timing, const InterpretedTurn& interpreted) {
  const std::int64_t wanted = calls_wanted();
  if (wanted > 8 * trial_calls_) {
    trial_calls_ = std::min(wanted, 100 * trial_calls_);
    return;
  }
  trend_ = Trend(calibration_.turn_ns);
  allocates_ = timing.collections > 0 || 50 * timing.objects >= trial_calls_;
  interpreted_turn_ns_ = conditions_.jit
                             ? interpreted.latest_ns
                             : fastest(timing.empty_ns) / static_cast<double>(trial_calls_);
  if (allocates_ && conditions_.gc_on && !collects_rarely(timing)) {
    trial_calls_ = wanted;
    short_turn_ns_ = calibration_.turn_ns;
    stage_ = Stage::collections;
  } else {
    settle_on(wanted);
  }
}

// A job may flush a buffer or rehash now and then, and short slices would miss that cost.
void Warmup::settle_on(std::int64_t calls) {
  burst_calls_ = whole(kBurstCheckNs / calibration_.turn_ns);
  // With the collector off, only a job that allocates nothing can run so long.
  if (conditions_.job && (conditions_.gc_on || !allocates_) && burst_calls_ > 2 * calls) {
    trial_calls_ = burst_calls_;
    while (trial_calls_ > kBurstStep * kBurstStep * calls)
      trial_calls_ = (trial_calls_ + kBurstStep - 1) / kBurstStep;
    short_calls_ = calls;
    short_turn_ns_ = calibration_.turn_ns;
    stage_ = Stage::bursts;
  } else {
    calibration_.calls = calls;
    stage_ = Stage::done;
  }
}

bool Warmup::starts_over() {
  if (!conditions_.job) return false;
  trend_.accept(calibration_.turn_ns, trial_calls_);
  if (!trend_.has_fallen() || ++falls_ > kMostFalls) return false;
  calibration_.early_calls = calls_made_;
  calibration_.early_ns = std::max(calibration_.early_ns, trend_.first_ns());
  calibration_.collects = false;
  trial_calls_ = calls_wanted();
  stage_ = Stage::size;
  return true;
}

void Warmup::after_bursts(const Timing& timing) {
  if (trend_.is_rising())
    burst_calls_ = std::max(burst_calls_, whole(static_cast<double>(kBurstStep * trial_calls_)));
  if (trial_calls_ < burst_calls_) {
    trial_calls_ = std::min(kBurstStep * trial_calls_, burst_calls_);
    return;
  }
  const bool left_out = allocates_ && !calibration_.collects;
  // A job that makes few objects may still collect often, for the bytes that it takes.
  if (left_out && timing.collections >= 2) {
    stage_ = Stage::collections;
    after_collecting(timing);
    return;
  }
  // One collection could fall into a slow job's only call, and in every process alike.
  const bool bursty = calibration_.turn_ns > kBursty * short_turn_ns_ || (left_out && slow());
  calibration_.calls = bursty ? trial_calls_ : short_calls_;
  calibration_.collects |= bursty;
  stage_ = Stage::done;
}

void Warmup::after_collecting(const Timing& timing) {
  // This is one reading, and another process may have had the CPU for most of it.
  calibration_.turn_ns = std::min(calibration_.turn_ns, 2 * short_turn_ns_);
  // The few calls that sized the loop may have met objects that were made only once.
  if (timing.collections < 2 && collects_rarely(timing)) {
    settle_on(calls_wanted());
    return;
  }
  const double ns = calibration_.turn_ns * static_cast<double>(trial_calls_);
  // How many times longer the slice should be.
  double growth =
      std::max((conditions_.job ? kShortestJobCollectingNs : kShortestCollectingNs) / ns,
               kCollections / std::max(1.0, static_cast<double>(timing.collections)));
  growth = std::min(growth, kLongestCollectingNs / ns);
  const std::int64_t calls = whole(static_cast<double>(trial_calls_) * growth);
  const bool sure = timing.collections >= 2 ? growth < 3 : growth <= 1;
  if (sure || calls <= trial_calls_) {
    calibration_.collects = true;
    settle_on(calls);
  } else {
    trial_calls_ = calls;
  }
}

std::vector<Order> Warmup::slice_orders(double phase) const {
  const std::int64_t calls = calibration_.calls;
  const Order slices{depth_, slice_repeats(), calibration_.lead, calls, calls};
  double run_in = std::min(kRunInCalls, kLongestRunInNs / calibration_.turn_ns);
  if (!long_slice()) run_in -= static_cast<double>(calls);
  const double cycle = conditions_.job ? kJobCycle : 1.0 / kCollections;
  if (calibration_.collects) run_in += phase * cycle * static_cast<double>(calls);
  if (run_in < 1) return {slices};
  return {{depth_, 1, 0, 0, whole(run_in)}, slices};
}

}  // namespace supercall
