#include "drivers/measure/round.hpp"

#include <algorithm>
#include <deque>
#include <map>

#include "drivers/calibrate/choices.hpp"
#include "drivers/calibrate/replay.hpp"
#include "drivers/measure/warm_up.hpp"
#include "drivers/process/host.hpp"

namespace supercall {
namespace {

// How one depth is timed: each executable's short slices, or the pieces of its span.
struct Division {
  int slices = 0;
  int pieces = 0;

  [[nodiscard]] int count_for(const Recipe& recipe) const {
    return recipe.short_slices ? slices : pieces;
  }
};

// One request to the process that has that place in each round: the `nth` slice or piece of some
// depths.
struct Step {
  std::size_t place = 0;
  int nth = 0;
  std::vector<int> depths;
  double ns = 0;
};

// nullptr if it has none.
const Loop* loop_at(const Process& process, int depth) {
  const auto loop = std::ranges::find(process.loops, depth, &Loop::depth);
  return loop == process.loops.end() ? nullptr : &*loop;
}

// What is gathered from one process.
struct Gathered {
  int round = 0;
  Clock::duration start{};
  bool pinned = false;
  std::chrono::nanoseconds driver_pace{};
  std::int64_t heap_slots = 0;
  // By row.
  std::vector<std::vector<Timing>> timings;
  std::vector<bool> compiled_before;
};

class RoundRunner {
 public:
  RoundRunner(const Rounds& rounds, std::span<const Group> groups, Lineup& lineup,
              std::mt19937_64& random)
      : rounds_(&rounds), random_(&random) {
    std::size_t worker = 0;
    for (int nth = 0; nth < rounds.count; ++nth) {
      for (const Entry& entry : rounds.entries) {
        for (Process& process :
             processes_for(groups[entry.group], lineup, worker++, entry.wanted)) {
          gathered_.push_back({.round = rounds.first + nth});
          gathered_.back().timings.resize(process.group->depths.size());
          processes_.push_back(std::move(process));
        }
      }
    }
    each_round_ = processes_.size() / static_cast<std::size_t>(rounds.count);
  }

  std::vector<Outcome> run(const Budget& budget) {
    if (processes_.empty()) return {};
    warm_up(budget);
    divide();
    const std::size_t at_once = each_round_ * (alone() ? 1 : rounds_->cpus.size());
    for (std::size_t first = 0; first < processes_.size(); first += at_once)
      time(first, std::min(first + at_once, processes_.size()));
    for (Process& process : processes_) prove(process);
    Process::await(processes_);
    finish(processes_, false);
    return outcomes();
  }

 private:
  [[nodiscard]] bool alone() const {
    return std::ranges::any_of(processes_,
                               [](const Process& it) { return it.loops.front().recipe.alone; });
  }

  void warm_up(const Budget& budget) {
    Process::start(processes_);
    double phase = 0;
    for (std::size_t at = 0; at < processes_.size(); ++at) {
      if (at % each_round_ == 0) phase = std::uniform_real_distribution()(*random_);
      replay(processes_[at], phase, budget.warm_up);
    }
    Process::await(processes_);
    for (std::size_t at = 0; at < processes_.size(); ++at) {
      gathered_[at].start = processes_[at].worker->busy();
      gathered_[at].compiled_before.resize(gathered_[at].timings.size());
      for (const Loop& loop : processes_[at].loops)
        gathered_[at].compiled_before[loop.row] = loop.compiled;
    }
  }

  void divide() {
    std::map<int, std::vector<Cell*>> sliced;
    for (const Process& process : std::span(processes_).first(each_round_)) {
      for (const Loop& loop : process.loops) {
        Division& division = divisions_[loop.depth];
        if (loop.recipe.short_slices) {
          sliced[loop.depth].push_back(&process.cell_of(loop));
        } else {
          division.pieces = std::max(division.pieces, pieces_in_span(loop.recipe));
        }
      }
    }
    const std::chrono::duration<double, std::nano> start =
        std::ranges::max(gathered_, {}, &Gathered::start).start / rounds_->count /
        std::ssize(divisions_);
    for (const auto& [depth, cells] : sliced)
      divisions_[depth].slices = slices_worth_taking(cells, start.count());
  }

  // Each depth's first slice or piece, then each one's second, and so on. Depths and processes
  // come in a random order, and a process runs about a window's worth before the next does.
  std::vector<Step> steps() {
    std::vector<Step> all;
    std::vector<int> depths;
    depths.reserve(divisions_.size());
    for (const auto& [depth, division] : divisions_) depths.push_back(depth);
    for (int nth = 0;; ++nth) {
      std::erase_if(depths, [&](int depth) {
        return nth >= std::max(divisions_[depth].slices, divisions_[depth].pieces);
      });
      if (depths.empty()) return all;
      std::ranges::shuffle(depths, *random_);
      std::vector<Step> next;
      for (const int depth : depths) {
        next.resize(each_round_);
        for (std::size_t at = 0; at < next.size(); ++at) add_to(next[at], depth, at, nth);
        if (depth != depths.back() && std::ranges::max(next, {}, &Step::ns).ns < kWindowNs)
          continue;
        std::erase_if(next, [](const Step& step) { return step.depths.empty(); });
        std::ranges::shuffle(next, *random_);
        std::ranges::move(next, std::back_inserter(all));
        next.clear();
      }
    }
  }

  void add_to(Step& step, int depth, std::size_t place, int nth) const {
    const Loop* loop = loop_at(processes_[place], depth);
    if (loop == nullptr) return;
    const int count = divisions_.at(depth).count_for(loop->recipe);
    if (nth >= count) return;
    step.place = place;
    step.nth = nth;
    step.depths.push_back(depth);
    step.ns += piece_of(0, loop->recipe, nth, count).ns;
  }

  // The processes from `first` to before `last` are whole rounds.
  void time(std::size_t first, std::size_t last) {
    std::vector<int> cpus = rounds_->cpus;
    const auto paces = paces_of(cpus);
    std::ranges::sort(cpus, {}, [&](int cpu) { return paces.at(cpu); });
    std::deque<Pin> pins;
    for (std::size_t at = first; at < last && !alone(); ++at) {
      if (!processes_[at].alive()) continue;
      const std::optional<int> pid = processes_[at].worker->pid();
      gathered_[at].pinned =
          pid && pins.emplace_back(*pid, cpus[(at - first) / each_round_]).holds();
    }
    // The driver sleeps while a worker runs, and waking on the same CPU is quickest.
    if (last - first == each_round_) pins.emplace_back(0, cpus.front());
    for (const Step& step : steps()) {
      for (std::size_t at = first + step.place; at < last; at += each_round_) take(step, at, 1);
      Process::await(processes_);
    }
    pins.clear();
    const auto later = paces_of(cpus);
    for (std::size_t at = first; at < last; ++at) {
      const int cpu = cpus[(at - first) / each_round_];
      if (processes_[at].alive() && processes_[at].worker->pid())
        gathered_[at].driver_pace = std::min(paces.at(cpu), later.at(cpu));
    }
  }

  void take(const Step& step, std::size_t at, int tries) {
    Process& process = processes_[at];
    std::vector<Order> orders;
    // For each order; null for one that is not timed.
    std::vector<const Loop*> owners;
    bool repeatable = true;
    for (const int depth : step.depths) {
      const Loop& loop = *loop_at(process, depth);
      if (!loop.failure.empty()) continue;
      const Piece piece =
          piece_of(loop.depth, loop.recipe, step.nth, divisions_[depth].count_for(loop.recipe));
      // An order of nothing gives the pace before the first slice.
      if (orders.empty() && piece.untimed == 0)
        orders.push_back({.depth = loop.depth, .repeats = 2});
      owners.resize(orders.size() + piece.untimed);
      orders.insert(orders.end(), piece.orders.begin(), piece.orders.end());
      owners.resize(orders.size(), &loop);
      repeatable &= loop.recipe.short_slices;
    }
    process.time(std::move(orders), process.loops.front().recipe.gc_off,
                 [=, this, &process](const Timings& reply) {
                   // Compiling is no part of a steady loop's cost. In a span, nothing is discarded.
                   if (repeatable && process.has_just_compiled) {
                     if (tries < kTriesWithoutCompiling) {
                       take(step, at, tries + 1);
                       return;
                     }
                     add_note(process.notes,
                              "the JIT never stopped compiling, so that is part of the cost");
                   }
                   gathered_[at].heap_slots = reply.heap_slots;
                   for (std::size_t nth = 0; nth < owners.size(); ++nth) {
                     if (owners[nth] == nullptr) continue;
                     Timing& timing =
                         gathered_[at].timings[owners[nth]->row].emplace_back(reply.timings[nth]);
                     // A short slice had the machine's full speed only if that was so at both of
                     // its ends.
                     if (owners[nth]->recipe.short_slices)
                       timing.pace_ns = std::max(timing.pace_ns, reply.timings[nth - 1].pace_ns);
                   }
                 });
  }

  std::vector<Outcome> outcomes() {
    std::vector<Outcome> all;
    for (std::size_t at = 0; at < processes_.size(); ++at) {
      const Process& process = processes_[at];
      const Gathered& gathered = gathered_[at];
      for (const Loop& loop : process.loops) {
        Outcome& outcome = all.emplace_back(Outcome{&process.cell_of(loop),
                                                    process.executable,
                                                    {},
                                                    process.failure_of(loop),
                                                    process.notes,
                                                    gathered.start / std::ssize(rounds_->entries),
                                                    gathered.pinned});
        if (!process.alive() || !outcome.failure.empty()) continue;
        Sample sample = sample_of(loop.recipe, gathered.timings[loop.row]);
        sample.round = gathered.round;
        sample.driver_pace_ns = gathered.driver_pace.count();
        sample.not_compiled =
            process.has_jit() && !(gathered.compiled_before[loop.row] && loop.compiled);
        if (!loop.recipe.object_sizes.empty()) sample.heap_slots = gathered.heap_slots;
        if (std::ranges::min(sample.call_ns) > 0) {
          outcome.sample = std::move(sample);
        } else {
          outcome.failure = "measured its calls as 0 ns";
        }
      }
    }
    return all;
  }

  const Rounds* rounds_;
  std::mt19937_64* random_;
  // Round by round.
  std::vector<Process> processes_;
  std::vector<Gathered> gathered_;
  std::size_t each_round_ = 0;
  // By depth.
  std::map<int, Division> divisions_;
};

}  // namespace

std::vector<Outcome> run_rounds(const Rounds& rounds, std::span<const Group> groups, Lineup& lineup,
                                const Budget& budget, std::mt19937_64& random) {
  return RoundRunner(rounds, groups, lineup, random).run(budget);
}

}  // namespace supercall
