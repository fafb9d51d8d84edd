#include "drivers/schedule/scheduler.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "drivers/calibrate/choices.hpp"

namespace supercall {

using namespace std::chrono_literals;

// Two rounds are the fewest that give an interval. Unless the user has set the time, a gate gets
// the rounds without which it cannot pass.
Budget budget_for(const Plan& plan, const Record& record) {
  Clock::duration needed{};
  for (std::size_t at = 0; at < record.benchmarks.size(); ++at) {
    const Workload& workload = plan.workloads[at];
    // One that is compared with another brings that one's processes into its rounds.
    for (const Cell& cell : record.benchmarks[at].cells) {
      needed += (workload.known_steady() ? 65ms + (cell.depth.value_or(0) * 100us) : 3s) *
                (workload.versus.empty() ? 1 : 2);
    }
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
      rows_(groups.size()) {
  // By the group that leads it, the latest match.
  std::map<std::size_t, std::size_t> led;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const std::size_t leader = groups[group].rival.value_or(group);
    if (!led.contains(leader) ||
        (leader != group && standings_[led[leader]].groups.size() > kMostRivalsInRound)) {
      led[leader] = standings_.size();
      standings_.push_back({{leader}});
    }
    if (leader != group) standings_[led[leader]].groups.push_back(group);
  }
  for (std::size_t match = 0; match < standings_.size(); ++match) {
    analyse(match);
    queue_.insert(priority(match));
  }
}

// The match that has had the least time for each depth goes next, so that a slow one starves none.
// The first processes narrow an interval most, so until it has them its time counts for a third.
Scheduler::Priority Scheduler::priority(std::size_t match) const {
  const Standing& it = standings_[match];
  const int share = it.rounds < kMinProcesses ? 3 : 1;
  std::ptrdiff_t rows = 0;
  for (const std::size_t group : it.groups) rows += std::ssize(groups_[group].depths);
  return {it.rounds >= budget_.rounds, it.spent / rows / share, match};
}

std::size_t Scheduler::rival_row(std::size_t group, std::size_t row) const {
  const std::vector<int>& depths = groups_[groups_[group].rival.value_or(group)].depths;
  return static_cast<std::size_t>(std::ranges::find(depths, groups_[group].depths[row]) -
                                  depths.begin());
}

void Scheduler::analyse(std::size_t match) {
  for (const std::size_t group : standings_[match].groups) {
    std::vector<Row>& rows = rows_[group];
    rows.clear();
    for (const std::vector<Cell*>& cells : groups_[group].cells) {
      Row& row =
          rows.emplace_back(analyser_.row(std::vector<const Cell*>(cells.begin(), cells.end())));
      regression_found_ |= std::ranges::count(row.gates, Gate::slower) > 0;
      if (const std::optional<std::size_t>& rival = groups_[group].rival)
        analyser_.set_against(row, rows_[*rival][rival_row(group, rows.size() - 1)]);
    }
  }
}

bool Scheduler::can_take_more(const Cell& cell, std::size_t executable) const {
  const std::optional<std::size_t>& most = limits_[executable].processes;
  return is_runnable(cell) && (!most || cell.samples.size() < *most);
}

bool Scheduler::is_settled(const Row& row, std::size_t executable) const {
  const std::optional<Cost>& cost = row.costs[executable];
  if (!cost) return true;
  // As after its rival has started over.
  if (!row.versus.empty() && !row.versus[executable].paired) return false;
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
  int most = kMinProcesses / 2;
  int processes = 0;
  for (const Entry& entry : rounds.entries) {
    if (!groups_[entry.group].workload->runs_side_by_side()) most = 1;
    for (std::size_t at = 0; at < limits_.size(); ++at) {
      if (std::ranges::none_of(entry.wanted, [&](const auto& row) { return row[at]; })) continue;
      ++processes;
      most = std::min(most, limits_[at].at_once.value_or(most));
      if (const std::optional<std::size_t>& limit = limits_[at].processes)
        most =
            std::min(most, std::max(1, static_cast<int>(*limit) - standings_[rounds.match].rounds));
    }
  }
  if (processes == 0) return 0;
  const auto cpus = static_cast<int>(cpus_.size());
  return std::min(most, std::max(cpus, 2 * cpus / processes));
}

// By the match's groups, then by row.
std::vector<std::vector<bool>> Scheduler::open_rows(const Standing& standing) const {
  std::vector<std::vector<bool>> open;
  for (const std::size_t group : standing.groups) {
    open.emplace_back();
    for (std::size_t row = 0; row < rows_[group].size(); ++row) {
      open.back().push_back(is_open(rows_[group][row], groups_[group].cells[row]));
      if (open.back().back()) open.front()[rival_row(group, row)] = true;
    }
  }
  return open;
}

std::optional<Rounds> Scheduler::next() {
  while (!queue_.empty()) {
    const auto [has_had_enough, time, match] = queue_.extract(queue_.begin()).value();
    if (has_had_enough && spent_ >= budget_.time) break;
    Standing& standing = standings_[match];
    Rounds rounds{.match = match, .first = round_, .cpus = cpus_};
    const std::vector<std::vector<bool>> open = open_rows(standing);
    for (const std::size_t group : standing.groups) {
      const std::vector<bool>& its = open[rounds.entries.size()];
      Entry& entry = rounds.entries.emplace_back(Entry{group});
      // A row's cells stop together, so that their figures stand for the same spell of the machine
      // and agree with their ratios.
      for (std::size_t row = 0; row < its.size(); ++row) {
        std::vector<bool>& wanted = entry.wanted.emplace_back();
        for (const Cell* cell : groups_[group].cells[row])
          wanted.push_back(its[row] && can_take_more(*cell, wanted.size()));
      }
    }
    const double open_share = static_cast<double>(std::ranges::count(open.front(), true)) /
                              static_cast<double>(open.front().size());
    progress_ -= standing.progress;
    standing.progress = 1 - (open_share * kMinProcesses / (kMinProcesses + standing.rounds));
    progress_ += standing.progress;
    rounds.count = side_by_side(rounds);
    round_ += rounds.count;
    if (rounds.count > 0) return rounds;
  }
  return std::nullopt;
}

void Scheduler::finished(const Rounds& rounds, Clock::duration took) {
  Standing& standing = standings_[rounds.match];
  standing.rounds += rounds.count;
  standing.spent += took;
  spent_ += took;
  analyse(rounds.match);
  queue_.insert(priority(rounds.match));
}

void Scheduler::start_over(std::size_t group) {
  for (std::size_t match = 0; match < standings_.size(); ++match) {
    if (std::ranges::count(standings_[match].groups, group) == 0) continue;
    queue_.erase(priority(match));
    standings_[match].rounds = 0;
    analyse(match);
    queue_.insert(priority(match));
  }
  // What it seemed to show is gone too.
  regression_found_ = false;
  for (const std::vector<Row>& rows : rows_) {
    for (const Row& row : rows)
      regression_found_ |= std::ranges::count(row.gates, Gate::slower) > 0;
  }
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
  // Every cell has failed in this round's warm-up.
  if (slices_ns == 0) return kFewestSlices;
  const double best = std::sqrt(within * start_ns / slices_ns) / kBetweenProcesses;
  return static_cast<int>(std::clamp<double>(std::round(best), kFewestSlices, kMostSlices));
}

}  // namespace supercall
