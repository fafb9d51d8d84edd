#include "drivers/measure/witnesses.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/calibrate/choices.hpp"
#include "drivers/calibrate/replay.hpp"
#include "drivers/calibrate/witness.hpp"
#include "drivers/measure/warm_up.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

// A witness has four quarters to compare, however slow its calls.
constexpr std::size_t kFewestWindows = 4;

// One process's long loop.
class LongLoop {
 public:
  LongLoop(Process& process, Needs& needs, bool& needs_more)
      : process_(&process),
        loop_(&process.loops.front()),
        needs_(&needs),
        needs_more_(&needs_more),
        calls_before_(loop_->calls),
        start_ns_(std::chrono::duration<double, std::nano>(process.worker->busy()).count()) {}

  [[nodiscard]] bool running() const { return !process_->live_loops().empty(); }
  [[nodiscard]] bool due() const {
    return running() && (windows_.size() < kFewestWindows || (ns_ < due_ns_ && !is_full()));
  }
  [[nodiscard]] double reach() const {
    return running() && testimony_.settled ? testimony_.reach : 0;
  }
  [[nodiscard]] double changes() const {
    return running() && testimony_.settled ? testimony_.large_changes : 0;
  }
  [[nodiscard]] Recipe& recipe() const { return loop_->recipe; }

  // The first request is short, since it shows what most scripts need. None is so long that a
  // script could take much memory unseen.
  void run_on() {
    if (!due() || *needs_more_) return;
    const double ns = std::clamp(std::min(ns_, due_ns_ - ns_), kPieceNs, kWitnessNs / 10);
    const Watch watch{loop_->depth, windows_.empty() ? 1 : windows_.back().calls, nanoseconds(ns),
                      nanoseconds(window_ns(recipe())), recipe().gc_off};
    process_->post(watch, ns + recipe().call_ns, loop_, [this, ns](const Watched& watched) {
      loop_->failure = watched.windows.back().fault;
      if (!loop_->failure.empty()) return;
      take(watched, ns);
      run_on();
    });
  }

  void look(std::size_t attempt) {
    if (!running() || std::exchange(examined_, windows_.size()) == windows_.size()) return;
    testimony_ = examine(Series(windows_), start_ns_, attempt);
  }

  // Asks for more time, unless it has seen enough or may not go on.
  void judge(double changes, double reach, double most_ns) {
    const auto ns_at = [&](double calls) {
      return ns_ +
             ((calls - static_cast<double>(testimony_.witness.calls)) * testimony_.witness.call_ns);
    };
    if (ns_at(reach) <= most_ns) {
      due_ns_ = std::max(due_ns_, ns_at(reach));
    } else if (changes > static_cast<double>(testimony_.witness.calls) &&
               ns_at(changes) <= most_ns) {
      due_ns_ = most_ns;
    }
    if (!testimony_.settled || !testimony_.even)
      due_ns_ = std::max(due_ns_, std::min(most_ns, ns_ * kWitnessGrowth));
  }

  // `changes` is the most calls for which any executable's cost was far from its long mean.
  void conclude(double changes) {
    const Series series(windows_);
    if (series.calls() < changes) {
      loop_->failure = fmt::format(
          "its cost changes after {:.0f} calls on another executable, and it is too slow to get "
          "that far in a third of --max-time; raise that",
          changes);
      return;
    }
    if (!testimony_.settled) {
      const auto cost_in = [&](double from, double to) {
        return format_nanoseconds(
            series.raw_cost(series.position_at(from), series.position_at(to)));
      };
      loop_->failure = fmt::format(
          "its cost never settles: a call took {}, {}, {} and {} in the quarters of a {} loop{}",
          cost_in(0, 0.25), cost_in(0.25, 0.5), cost_in(0.5, 0.75), cost_in(0.75, 1),
          format_nanoseconds(ns_), is_full() ? ", which had kept 1 GiB by then" : "");
      return;
    }
    follow(recipe(), testimony_, series, calls_before_);
    if (testimony_.large_changes > 0) {
      add_note(process_->notes,
               "its first calls cost much more or less than later ones, and are skipped");
    }
    // Its calls may have become quick enough to warm up.
    recipe().never_compiles &= loop_->warmed >= kMostWarmRepeats;
  }

 private:
  [[nodiscard]] bool is_full() const { return resident_bytes_ - first_bytes_ > kMostKeptBytes; }

  void take(const Watched& watched, double asked_ns) {
    double net_ns = 0;
    for (const Timing& window : watched.windows) {
      net_ns += static_cast<double>(window.net_ns());
      asked_ns -= static_cast<double>(window.lost_ns);
      concurrent_ns_ += static_cast<double>(window.idle_ns);
      loop_->calls += window.calls;
    }
    // Collecting between windows is part of the loop's time, though not of its cost.
    ns_ += std::max(net_ns, asked_ns);
    concurrent_ns_ += static_cast<double>(watched.others_ns);
    resident_bytes_ = watched.resident_bytes;
    if (windows_.empty()) first_bytes_ = resident_bytes_;
    windows_.insert(windows_.end(), watched.windows.begin(), watched.windows.end());

    if (!needs_->alone && concurrent_ns_ > kConcurrentShare * std::max(ns_, kWitnessNs))
      *needs_more_ = needs_->alone = true;
    std::vector<int>& sizes = needs_->object_sizes[process_->executable];
    for (const int size : watched.object_sizes) {
      if (std::ranges::count(sizes, size) > 0) continue;
      sizes.push_back(size);
      *needs_more_ = true;
    }
  }

  Process* process_;
  Loop* loop_;
  Needs* needs_;
  bool* needs_more_;
  std::int64_t calls_before_;
  double start_ns_;
  std::vector<Timing> windows_;
  double ns_ = 0;
  double due_ns_ = kWitnessNs;
  double concurrent_ns_ = 0;
  std::int64_t first_bytes_ = 0;
  std::int64_t resident_bytes_ = 0;
  std::size_t examined_ = 0;
  Testimony testimony_;
};

}  // namespace

bool hear_witnesses(std::span<Process> processes, Needs& needs, const Budget& budget,
                    std::size_t attempt) {
  bool needs_more = false;
  std::vector<LongLoop> loops;
  for (Process& process : processes) loops.emplace_back(process, needs, needs_more);
  double changes = 0;
  while (std::ranges::any_of(loops, &LongLoop::due)) {
    for (LongLoop& loop : loops) {
      loop.run_on();
      if (needs.alone) Process::await(processes);
    }
    Process::await(processes);
    if (needs_more) return false;
    for (LongLoop& loop : loops) loop.look(attempt);
    changes = std::ranges::max_element(loops, {}, &LongLoop::changes)->changes();
    const double reach = std::ranges::max_element(loops, {}, &LongLoop::reach)->reach();
    for (LongLoop& loop : loops)
      loop.judge(changes, reach, std::chrono::duration<double, std::nano>(budget.witness).count());
  }
  std::vector<Recipe*> recipes;
  for (LongLoop& loop : loops) {
    if (loop.running()) loop.conclude(changes);
    if (loop.running()) recipes.push_back(&loop.recipe());
  }
  align(recipes);
  for (Process& process : processes)
    prove(process, [&] { warm_until_compiled(process, budget.warm_up); });
  Process::await(processes);
  return true;
}

}  // namespace supercall
