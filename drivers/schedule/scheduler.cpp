#include "drivers/schedule/scheduler.hpp"

#include <algorithm>
#include <cmath>

#include "drivers/calibrate/choices.hpp"

namespace supercall {

using namespace std::chrono_literals;

// Two rounds are the fewest that give an interval. Unless the user has set the time, a gate gets
// the rounds without which it cannot pass.
Budget budget_for(const Plan& plan, const Record& record) {
  Clock::duration needed{};
  for (const Benchmark& benchmark : record.benchmarks) {
    for (const Cell& cell : benchmark.cells)
      needed += cell.depth ? 65ms + (*cell.depth * 100us) : 3s;
  }
  const Clock::duration time = plan.max_time.value_or(std::max<Clock::duration>(needed, 30s));
  return {.time = time,
          .rounds = record.fail_if_slower && !plan.max_time ? kGateProcesses : 2,
          .warm_up = std::max<Clock::duration>(time / 3, 10s),
          .witness = std::max<Clock::duration>(plan.max_time.value_or(0s) / 3, 10s)};
}

Scheduler::Scheduler(const Record& record, std::span<const Group> groups,
                     std::vector<Limits> limits, const Budget& budget, std::vector<int> cpus)
    : analyser_(record),
      groups_(groups),
      limits_(std::move(limits)),
      budget_(budget),
      cpus_(std::move(cpus)),
      standings_(groups.size()) {
  for (std::size_t group = 0; group < groups.size(); ++group) {
    analyse(group);
    queue_.insert(priority(group));
  }
}

// The group that has had the least time for each depth goes next, so that a slow one starves none.
// The first processes narrow an interval most, so until it has them its time counts for a third.
Scheduler::Priority Scheduler::priority(std::size_t group) const {
  const Standing& it = standings_[group];
  const int share = it.rounds < kMinProcesses ? 3 : 1;
  return {it.rounds >= budget_.rounds, it.spent / std::ssize(it.rows) / share, group};
}

void Scheduler::analyse(std::size_t group) {
  std::vector<Row>& rows = standings_[group].rows;
  rows.clear();
  for (const std::vector<Cell*>& cells : groups_[group].cells) {
    const Row& row =
        rows.emplace_back(analyser_.row(std::vector<const Cell*>(cells.begin(), cells.end())));
    regression_found_ |= std::ranges::count(row.gates, Gate::slower) > 0;
  }
}

bool Scheduler::can_take_more(const Cell& cell, std::size_t executable) const {
  const std::optional<std::size_t>& most = limits_[executable].processes;
  return is_runnable(cell) && (!most || cell.samples.size() < *most);
}

bool Scheduler::is_settled(const Row& row, std::size_t executable) const {
  const std::optional<Cost>& cost = row.costs[executable];
  if (!cost) return true;
  for (std::size_t at = 0; at < row.gates.size() && !regression_found_; ++at) {
    if (analyser_.pairings()[at].subject == executable && row.gates[at] == Gate::undecided)
      return false;
  }
  if (cost->status == Status::too_fast || cost->status == Status::not_compiled) {
    return cost->has_enough_processes();
  }
  return cost->status == Status::ok;
}

// Whether more processes would help one of the row's cells.
bool Scheduler::is_open(const Row& row, const std::vector<Cell*>& cells) const {
  for (std::size_t at = 0; at < cells.size(); ++at) {
    if (!can_take_more(*cells[at], at) || is_settled(row, at)) continue;
    const std::optional<std::size_t> pairing = analyser_.primary_pairing(at);
    if (!pairing) return true;
    const std::size_t baseline = analyser_.pairings()[*pairing].baseline;
    if (!is_runnable(*cells[baseline]) || can_take_more(*cells[baseline], baseline)) return true;
  }
  return false;
}

// Starts take unequal time, so twice as many as there are CPUs keep them all busy, and each CPU
// should have a round to time. Half of the fewest rounds is the most, since an estimate from those
// tells how to take the rest.
int Scheduler::side_by_side(const Rounds& rounds) const {
  int most = groups_[rounds.group].workload->runs_side_by_side() ? kMinProcesses / 2 : 1;
  int processes = 0;
  for (std::size_t at = 0; at < limits_.size(); ++at) {
    if (std::ranges::none_of(rounds.wanted, [&](const auto& row) { return row[at]; })) continue;
    ++processes;
    most = std::min(most, limits_[at].at_once.value_or(most));
    if (const std::optional<std::size_t>& limit = limits_[at].processes)
      most =
          std::min(most, std::max(1, static_cast<int>(*limit) - standings_[rounds.group].rounds));
  }
  if (processes == 0) return 0;
  const auto cpus = static_cast<int>(cpus_.size());
  return std::min(most, std::max(cpus, 2 * cpus / processes));
}

std::optional<Rounds> Scheduler::next() {
  while (!queue_.empty()) {
    const auto [has_had_enough, time, group] = queue_.extract(queue_.begin()).value();
    if (has_had_enough && spent_ >= budget_.time) break;
    Standing& standing = standings_[group];
    Rounds rounds{.group = group, .first = round_, .cpus = cpus_};
    double open_rows = 0;
    for (std::size_t row = 0; row < standing.rows.size(); ++row) {
      // A row's cells stop together, so that their figures stand for the same spell of the machine
      // and agree with their ratios.
      const std::vector<Cell*>& cells = groups_[group].cells[row];
      const bool open = is_open(standing.rows[row], cells);
      std::vector<bool>& wanted = rounds.wanted.emplace_back();
      for (std::size_t at = 0; at < cells.size(); ++at)
        wanted.push_back(open && can_take_more(*cells[at], at));
      open_rows += open ? 1 : 0;
    }
    progress_ -= standing.progress;
    standing.progress = 1 - (open_rows / static_cast<double>(standing.rows.size()) * kMinProcesses /
                             (kMinProcesses + standing.rounds));
    progress_ += standing.progress;
    rounds.count = side_by_side(rounds);
    round_ += rounds.count;
    if (rounds.count > 0) return rounds;
  }
  return std::nullopt;
}

void Scheduler::finished(const Rounds& rounds, Clock::duration took) {
  Standing& standing = standings_[rounds.group];
  standing.rounds += rounds.count;
  standing.spent += took;
  spent_ += took;
  analyse(rounds.group);
  queue_.insert(priority(rounds.group));
}

void Scheduler::start_over(std::size_t group) {
  queue_.erase(priority(group));
  standings_[group].rounds = 0;
  // What it seemed to show is gone too.
  regression_found_ = false;
  analyse(group);
  for (const Standing& standing : standings_) {
    for (const Row& row : standing.rows)
      regression_found_ |= std::ranges::count(row.gates, Gate::slower) > 0;
  }
  queue_.insert(priority(group));
}

double Scheduler::progress() const {
  return std::max(progress_ / static_cast<double>(standings_.size()),
                  std::chrono::duration<double>(spent_) / budget_.time);
}

// The optimum of two-stage sampling. It goes by earlier processes alone: taking slices until they
// agree would favour the speed that a loop happened to start at.
int slices_worth_taking(const std::vector<Cell*>& cells, double start_ns) {
  double within = 0;
  double slices_ns = 0;
  for (const Cell* cell : cells) {
    if (!is_runnable(*cell)) continue;
    // A machine's noise changes, so older processes say little about it.
    const std::span samples(cell->samples);
    within +=
        samples.empty()
            ? kBetweenProcesses * kBetweenProcesses
            : slice_variance(samples.last(std::min<std::size_t>(samples.size(), kMinProcesses)));
    // A slice follows one that is discarded, and both have their empty loops.
    const Recipe& recipe = cell->recipes.back();
    slices_ns += 2.5 * static_cast<double>(recipe.window) * recipe.call_ns;
  }
  const double best = std::sqrt(within * start_ns / slices_ns) / kBetweenProcesses;
  return static_cast<int>(std::clamp<double>(std::round(best), kFewestSlices, kMostSlices));
}

}  // namespace supercall
