#include "drivers/measure/wave.hpp"

#include <algorithm>
#include <deque>

#include "drivers/measure/passes.hpp"
#include "drivers/measure/trial.hpp"
#include "drivers/process/host.hpp"

namespace supercall {
namespace {

using namespace std::chrono_literals;

constexpr auto kExpensiveStart = 1s;
// An executable's turn holds loops up to about this long together.
constexpr double kTurnNs = 500e3;
// The page faults of a new heap can make any job's first calls take over five times as long.
constexpr double kRemarkableFall = 20;

// Where a trial's results go.
struct Seat {
  std::size_t executable = 0;
  int round = 0;
  // For each of its loops, the depth's place in the batch.
  std::vector<std::size_t> rows;
};

bool runs_a_compiler(const Trial& trial) { return trial.runtime().runs_a_compiler(); }

// What one process times in one request.
struct Turn {
  Trial* trial = nullptr;
  std::vector<Loop*> loops;
  double ns = 0;

  void add(int depth, bool with_long_slices) {
    const auto loop = std::ranges::find(trial->loops(), depth, &Loop::depth);
    if (loop == trial->loops().end() || !trial->can_time(*loop)) return;
    if (loop->warmup.long_slice() && !with_long_slices) return;
    const Calibration& calibration = loop->warmup.calibration();
    loops.push_back(&*loop);
    ns += calibration.turn_ns * static_cast<double>(calibration.calls);
  }
};

class WaveRunner {
 public:
  WaveRunner(const Wave& wave, Bench& bench) : wave_(&wave), batch_(wave.batch), bench_(&bench) {
    for (int lane = 0; lane < wave.rounds; ++lane) {
      for (std::size_t at = 0; at < bench.lineup->runtimes.size(); ++at) seat(at, lane);
    }
  }

  Clock::duration run() {
    const Clock::time_point start = Clock::now();
    Trial::warm_up(trials_);
    const Clock::duration starting = Clock::now() - start;
    const bool compiled = std::ranges::any_of(trials_, runs_a_compiler);
    time_all(compiled ? std::vector(batch_->depths.size(), kMostPasses) : passes(starting));
    Trial::finish(trials_, needs_proof());
    for (std::size_t at = 0; at < trials_.size(); ++at) {
      keep(trials_[at], seats_[at],
           compiled ? runs_a_compiler(trials_[at]) : starting > kExpensiveStart);
    }
    return compiled ? starting : Clock::duration{};
  }

 private:
  void seat(std::size_t executable, int lane) {
    Seat seat{executable, wave_->first_round + lane};
    bool needed = false;
    for (std::size_t row = batch_->depths.size(); row-- > 0;) {
      const Demand demand = wave_->demands[row][executable];
      if (demand != Demand::none) seat.rows.push_back(row);
      needed |= demand == Demand::needed;
    }
    if (!needed) return;
    Runtime& runtime = bench_->lineup->runtimes[executable];
    Trial& trial = trials_.emplace_back(runtime, runtime.worker(static_cast<std::size_t>(lane)),
                                        *batch_->workload, bench_->conditions);
    for (const std::size_t row : seat.rows) {
      trial.add(batch_->depths[row], batch_->slots[row][executable].calibration);
    }
    seats_.push_back(std::move(seat));
  }

  [[nodiscard]] bool needs_proof() const {
    return std::ranges::any_of(seats_, [&](const Seat& seat) {
      return std::ranges::any_of(
          seat.rows, [&](std::size_t row) { return !batch_->slots[row][seat.executable].proven; });
    });
  }

  // By depth. Those that are still open share the cost of the start.
  [[nodiscard]] std::vector<int> passes(Clock::duration starting) const {
    const auto open = [](const std::vector<Demand>& demands) {
      return std::ranges::count(demands, Demand::needed) > 0;
    };
    const double start_ns =
        std::chrono::duration<double, std::nano>(starting).count() /
        static_cast<double>(wave_->rounds * std::ranges::count_if(wave_->demands, open));
    std::vector<int> all(batch_->depths.size(), kFewestPasses);
    for (std::size_t row = 0; row < all.size(); ++row) {
      if (open(wave_->demands[row])) all[row] = passes_worth_taking(batch_->slots[row], start_ns);
    }
    return all;
  }

  void time_all(const std::vector<int>& passes) {
    // The driver sleeps while a worker runs, and waking on the same CPU is quickest.
    std::deque<Pin> pins;
    pins.emplace_back(0, bench_->cpu);
    for (std::size_t at = 0; at < trials_.size(); ++at) {
      if (!trials_[at].alive()) continue;
      const std::optional<int> pid = trials_[at].worker().pid();
      bench_->record->executables[seats_[at].executable].pinned =
          pid && pins.emplace_back(*pid, bench_->cpu).holds();
    }
    for (int round = wave_->first_round; round < wave_->first_round + wave_->rounds; ++round) {
      std::vector<Trial*> turns;
      for (std::size_t at = 0; at < seats_.size(); ++at) {
        if (seats_[at].round == round) turns.push_back(&trials_[at]);
      }
      for (int pass = 0; pass < std::ranges::max(passes); ++pass) {
        std::vector<int> depths;
        for (std::size_t row = 0; row < passes.size(); ++row) {
          if (pass < passes[row]) depths.push_back(batch_->depths[row]);
        }
        std::ranges::shuffle(depths, bench_->random);
        run_pass(turns, depths, pass % kFewestPasses == 0);
      }
    }
  }

  // A first pass takes every loop, and one at a time, so that a crash is blamed on the right one.
  void run_pass(const std::vector<Trial*>& trials, const std::vector<int>& depths, bool first) {
    std::vector<Turn> turns;
    turns.reserve(trials.size());
    for (Trial* trial : trials) turns.push_back({trial});
    const auto take_turns = [&] {
      std::ranges::shuffle(turns, bench_->random);
      const double phase = std::uniform_real_distribution()(bench_->random);
      for (Turn& turn : turns) {
        if (!turn.loops.empty()) turn.trial->time(turn.loops, phase);
        turn = {turn.trial};
      }
    };
    for (const int depth : depths) {
      for (Turn& turn : turns) turn.add(depth, first);
      if (first || std::ranges::max_element(turns, {}, &Turn::ns)->ns >= kTurnNs) take_turns();
    }
    take_turns();
  }

  void keep(Trial& trial, const Seat& seat, bool expensive) {
    for (std::size_t at = 0; at < seat.rows.size(); ++at) {
      Loop& loop = trial.loops()[at];
      Slot& slot = batch_->slots[seat.rows[at]][seat.executable];
      Cell& cell = *slot.cell;
      // A cell that was finished keeps its figure when the process fails for no reason of its own.
      const bool needed = wave_->demands[seat.rows[at]][seat.executable] == Demand::needed;
      if (cell.failure.empty()) {
        cell.failure = loop.failure.empty() && needed ? trial.failure() : loop.failure;
      }
      if (!trial.can_time(loop)) continue;
      loop.sample.round = seat.round;
      cell.samples.push_back(std::move(loop.sample));
      slot.proven = true;
      slot.calibration = loop.warmup.calibration();
      cell.expensive_start = expensive;
      for (const std::string& note : trial.notes()) add_note(cell.notes, note);
      if (slot.calibration.lead > 0) {
        add_note(cell.notes, "the loop leaves compiled code at the call and goes on interpreted");
      }
      if (slot.calibration.early_ns > kRemarkableFall * slot.calibration.turn_ns) {
        add_note(cell.notes, "its first calls cost many times as much, and are left out");
      }
      if (slot.calibration.too_slow) {
        add_note(cell.notes, "too slow to warm up in a third of --max-time; raise that");
      }
    }
  }

  const Wave* wave_;
  Batch* batch_;
  Bench* bench_;
  std::vector<Trial> trials_;
  std::vector<Seat> seats_;
};

}  // namespace

Clock::duration run_wave(const Wave& wave, Bench& bench) { return WaveRunner(wave, bench).run(); }

}  // namespace supercall
