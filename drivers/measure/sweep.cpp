#include "drivers/measure/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <queue>

#include "drivers/measure/wave.hpp"
#include "drivers/process/host.hpp"
#include "results/stats/analysis.hpp"

namespace supercall {
namespace {

using namespace std::chrono_literals;

// The fewest that give an interval.
constexpr int kRoundsAlways = 2;
// Up to here settled depths are measured along with the rest; later they would only cost time.
constexpr int kRoundsTogether = kMinProcesses;
// The wait for a C compiler is not counted against the time limit, so it has a limit of its own.
constexpr std::size_t kMostCompilerProcesses = 4;
// The first processes narrow an interval most, so until it has them a batch gets this many shares.
constexpr int kShareWhileFew = 3;
constexpr int kMostLanes = kMinProcesses / 2;

// A batch's place in the schedule.
struct Entry {
  Batch* batch = nullptr;
  std::vector<Row> rows;
  int rounds = 0;
  Clock::duration spent{};
  // From 0 to 1.
  double progress = 0;
};

// The batch that has had the least time for each depth goes next, so that a slow one starves none.
bool goes_later(const Entry* left, const Entry* right) {
  const auto key = [](const Entry* it) {
    const int share = it->rounds < kMinProcesses ? kShareWhileFew : 1;
    return std::tuple(it->rounds >= kRoundsAlways, it->spent / std::ssize(it->rows) / share, it);
  };
  return key(left) > key(right);
}

class Sweep {
 public:
  Sweep(const Plan& plan, Lineup& lineup, Record& record)
      : analyser_(record),
        limit_(time_limit(plan, record)),
        bench_{&lineup,
               &record,
               {.gc_on = plan.gc_on, .allowance = std::max<Clock::duration>(limit_ / 3, 10s)},
               std::mt19937_64(plan.seed),
               current_cpu()} {}

  void run(std::vector<Batch>& batches, const std::function<void(double)>& progress) {
    std::vector<Entry> entries(batches.size());
    std::priority_queue<Entry*, std::vector<Entry*>, decltype(&goes_later)> queue(goes_later);
    for (std::size_t at = 0; at < batches.size(); ++at) {
      entries[at].batch = &batches[at];
      analyse(entries[at]);
      queue.push(&entries[at]);
    }
    Clock::duration spent{};
    double done = 0;
    for (int round = 0;
         !queue.empty() && (spent < limit_ || queue.top()->rounds < kRoundsAlways);) {
      Entry& entry = *queue.top();
      queue.pop();
      done -= entry.progress;
      if (const Wave wave = next_wave(entry, round); wave.rounds > 0) {
        const Clock::time_point start = Clock::now();
        const Clock::duration compiling = run_wave(wave, bench_);
        if (!starts_over(entry)) entry.rounds += wave.rounds;
        analyse(entry);
        const Clock::duration took = Clock::now() - start - compiling;
        entry.spent += took;
        spent += took;
        round += wave.rounds;
        queue.push(&entry);
      }
      done += entry.progress;
      progress(std::max(done / static_cast<double>(entries.size()),
                        std::chrono::duration<double>(spent) / limit_));
    }
  }

 private:
  [[nodiscard]] bool runs_a_compiler(std::size_t executable) const {
    return bench_.lineup->runtimes[executable].runs_a_compiler();
  }

  // After a job's first wave. With the collector off, more calls would take more memory.
  [[nodiscard]] bool starts_over(const Entry& entry) const {
    return entry.spent == 0s && entry.batch->workload->is_job() && bench_.conditions.gc_on &&
           align_calls(entry.batch->slots.front());
  }

  void analyse(Entry& entry) {
    entry.rows.clear();
    for (const std::vector<Slot>& slots : entry.batch->slots) {
      std::vector<const Cell*> cells;
      for (const Slot& slot : slots) {
        if (slot.cell != nullptr) cells.push_back(slot.cell);
      }
      const Row& row = entry.rows.emplace_back(analyser_.row(cells));
      regression_found_ |= std::ranges::count(row.gates, Gate::slower) > 0;
    }
  }

  [[nodiscard]] bool can_take_more(const Slot& slot, std::size_t executable) const {
    return slot.runnable() &&
           (!runs_a_compiler(executable) || slot.cell->samples.size() < kMostCompilerProcesses);
  }

  [[nodiscard]] bool is_settled(const Row& row, std::size_t executable) const {
    const std::optional<Cost>& cost = row.costs[executable];
    if (!cost) return true;
    for (std::size_t at = 0; at < row.gates.size() && !regression_found_; ++at) {
      if (analyser_.pairings()[at].subject == executable && row.gates[at] == Gate::undecided)
        return false;
    }
    if (cost->status == Status::too_fast || cost->status == Status::not_compiled) {
      return cost->has_enough_processes();
    }
    return cost->status != Status::imprecise && !cost->cell->samples.empty();
  }

  // Whether more processes would help this cell.
  [[nodiscard]] bool is_open(const Row& row, const std::vector<Slot>& slots, std::size_t at) const {
    if (!can_take_more(slots[at], at) || is_settled(row, at)) return false;
    const std::optional<std::size_t> pairing = analyser_.primary_pairing(at);
    if (!pairing) return true;
    const std::size_t baseline = analyser_.pairings()[*pairing].baseline;
    return !slots[baseline].runnable() || can_take_more(slots[baseline], baseline);
  }

  // A row's cells stop together, so that their figures stand for the same spell of the machine and
  // agree with their ratios.
  [[nodiscard]] std::vector<Demand> demands(const Row& row, const std::vector<Slot>& slots,
                                            bool together) const {
    bool open = false;
    for (std::size_t at = 0; at < slots.size(); ++at) open |= is_open(row, slots, at);
    std::vector<Demand> all(slots.size(), Demand::none);
    for (std::size_t at = 0; at < slots.size(); ++at) {
      if (!can_take_more(slots[at], at)) continue;
      if (open) {
        all[at] = Demand::needed;
      } else if (together && !runs_a_compiler(at)) {
        all[at] = Demand::along;
      }
    }
    return all;
  }

  // Starts take unequal time, so twice as many as there are CPUs keep them all busy. A container
  // or a connection is paid for only once, and two processes of one job could clash over its files.
  [[nodiscard]] int lanes(const Entry& entry, const std::vector<bool>& taking_part) const {
    int most = entry.batch->workload->is_job() ? 1 : kMostLanes;
    int processes = 0;
    for (std::size_t at = 0; at < taking_part.size(); ++at) {
      if (!taking_part[at]) continue;
      ++processes;
      if (!bench_.lineup->runtimes[at].launch.local) most = 1;
      if (runs_a_compiler(at)) most = std::min({most, cpus_, int{kMostCompilerProcesses}});
    }
    return processes == 0 ? 0 : std::min(most, ((2 * cpus_) + processes - 1) / processes);
  }

  // It has no rounds if the batch is settled.
  Wave next_wave(Entry& entry, int first_round) const {
    Wave wave{.batch = entry.batch, .first_round = first_round};
    std::vector<bool> taking_part(bench_.lineup->runtimes.size());
    double open_rows = 0;
    for (std::size_t row = 0; row < entry.rows.size(); ++row) {
      const std::vector<Demand>& its = wave.demands.emplace_back(
          demands(entry.rows[row], entry.batch->slots[row], entry.rounds < kRoundsTogether));
      for (std::size_t at = 0; at < its.size(); ++at) {
        if (its[at] == Demand::needed) taking_part[at] = true;
      }
      open_rows += std::ranges::count(its, Demand::needed) > 0 ? 1 : 0;
    }
    wave.rounds = lanes(entry, taking_part);
    entry.progress = 1 - (open_rows / static_cast<double>(entry.rows.size()) * kMinProcesses /
                          (kMinProcesses + entry.rounds));
    return wave;
  }

  Analyser analyser_;
  Clock::duration limit_;
  Bench bench_;
  int cpus_ = allowed_cpus();
  bool regression_found_ = false;
};

}  // namespace

void sweep(const Plan& plan, std::vector<Batch>& batches, Lineup& lineup, Record& record,
           const Log& log, const std::function<void(double)>& progress) {
  for (const Runtime& runtime : lineup.runtimes) {
    if (runtime.failure.empty() && runtime.runs_a_compiler()) {
      log.announce(fmt::format(
          "{}: MJIT compiles each method with a C compiler, for about a second, in each of {} "
          "processes. This can take minutes, and is not counted against --max-time.",
          runtime.executable.name, kMostCompilerProcesses));
    }
  }
  Sweep(plan, lineup, record).run(batches, progress);
}

}  // namespace supercall
