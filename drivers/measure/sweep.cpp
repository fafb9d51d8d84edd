#include "drivers/measure/sweep.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <set>

#include "drivers/calibrate/choices.hpp"
#include "drivers/calibrate/witness.hpp"
#include "drivers/measure/calibration.hpp"
#include "drivers/measure/once.hpp"
#include "drivers/measure/round.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

// A container or a connection is paid for only once, so it has one process at a time.
std::vector<Limits> limits_of(const Lineup& lineup, int cpus) {
  std::vector<Limits> all;
  for (const Runtime& runtime : lineup.runtimes) {
    Limits& limits = all.emplace_back();
    if (runtime.runs_a_compiler())
      limits = {kMostCompilerProcesses, std::min(cpus, kMostCompilerProcesses)};
    if (!runtime.launch.local) limits.at_once = 1;
  }
  return all;
}

// Why a cell's processes cannot be believed, or empty.
std::string disagreement(const Cost& cost) {
  if (cost.processes.empty() || cost.status == Status::failed) return "";
  const std::optional<Witness>& witness = cost.cell->recipes.back().witness;
  if (!witness || agrees(*witness, cost)) return "";
  return fmt::format(
      "its fresh processes do not agree with a long loop: a turn took {} in them, and {} in that",
      format_nanoseconds(
          median_of(cost.processes, [](const ProcessCost& it) { return it.ns + it.empty_ns; })),
      format_nanoseconds(witness->call_ns));
}

class Sweep {
 public:
  Sweep(const Plan& plan, const std::vector<Group>& groups, Lineup& lineup, Record& record,
        const Surroundings& surroundings)
      : groups_(&groups),
        lineup_(&lineup),
        record_(&record),
        surroundings_(&surroundings),
        budget_(budget_for(plan, record)),
        scheduler_(record, groups, limits_of(lineup, static_cast<int>(surroundings.cpus.size())),
                   budget_, surroundings.cpus),
        random_(plan.seed),
        attempts_(groups.size()) {}

  void run() {
    for (const Group& group : *groups_) {
      if (group.workload->job.loop_count == 1) time_once(group, 1);
    }
    while (std::optional<Rounds> rounds = scheduler_.next()) {
      const Clock::time_point start = surroundings_->now();
      const bool counts = std::ranges::none_of(
          rounds->entries, [this](const Entry& it) { return waits_for_a_compiler(it); });
      // Cells may fail as they get their recipes, so the scheduler is then asked again.
      for (const Entry& entry : rounds->entries) {
        const Group& group = (*groups_)[entry.group];
        if (!lacks_recipes(group)) continue;
        calibrate(group, *lineup_, budget_, attempts_[entry.group]);
        rounds->count = 0;
      }
      if (rounds->count > 0) measure(*rounds);
      const Clock::duration took = counts ? surroundings_->now() - start : Clock::duration{};
      scheduler_.finished(*rounds, took);
      for (const Entry& entry : rounds->entries) hold_to_witnesses(entry.group);
      if (rounds->count > 0) loop_if_short(*rounds);
      surroundings_->progress(scheduler_.progress());
    }
    for (std::size_t group = 0; group < groups_->size(); ++group) note_doubts(group);
  }

 private:
  // The quickest of a cell's starts, and the round that its first ones began with.
  struct Starts {
    Clock::duration quickest{};
    int first_round = 0;
  };

  static bool lacks_recipes(const Group& group) {
    return std::ranges::any_of(group.cells, [](const std::vector<Cell*>& row) {
      return std::ranges::any_of(
          row, [](const Cell* it) { return is_runnable(*it) && it->recipes.empty(); });
    });
  }

  [[nodiscard]] bool waits_for_a_compiler(const Entry& entry) const {
    return std::ranges::any_of(entry.wanted, [&](const std::vector<bool>& row) {
      for (std::size_t at = 0; at < row.size(); ++at) {
        if (row[at] && lineup_->runtimes[at].runs_a_compiler()) return true;
      }
      return false;
    });
  }

  void measure(const Rounds& rounds) {
    Rounds warm = rounds;
    Rounds once = rounds;
    const auto is_once = [this](const Entry& it) { return is_timed_once((*groups_)[it.group]); };
    std::erase_if(warm.entries, is_once);
    std::erase_if(once.entries, std::not_fn(is_once));
    keep(run_rounds(warm, *groups_, *lineup_, budget_, random_), rounds.first);
    keep(run_single_calls(once, *groups_, *lineup_, random_), rounds.first);
  }

  // So short a call says little but how cold the caches were. Jobs that are compared with each
  // other are looped together or not at all.
  void loop_if_short(const Rounds& rounds) {
    const auto is_short = [](const Cell* it) {
      return !it->samples.empty() && it->recipes.back().call_ns < kShortSliceNs;
    };
    std::vector<std::size_t> fresh;
    bool all_short = true;
    for (const Entry& entry : rounds.entries) {
      const Group& group = (*groups_)[entry.group];
      const Job& job = group.workload->job;
      if (!is_timed_once(group)) continue;
      const bool is_new = seen_.insert(entry.group).second;
      all_short &= is_new && job.loop_count == 1 && job.form == Form::snippet &&
                   std::ranges::any_of(group.cells.front(), is_short);
      fresh.push_back(entry.group);
    }
    if (!all_short) return;
    for (const std::size_t group : fresh) {
      for (Cell* cell : (*groups_)[group].cells.front()) {
        if (!is_runnable(*cell)) continue;
        forget(cell);
        add_note(cell->notes,
                 "one call is too short to time, so it is looped despite loop_count: 1");
      }
      scheduler_.start_over(group);
    }
  }

  static void forget(Cell* cell) {
    cell->recipes.clear();
    cell->samples.clear();
  }

  void keep(std::vector<Outcome> outcomes, int first_round) {
    for (Outcome& outcome : outcomes) {
      Cell& cell = *outcome.cell;
      if (cell.failure.empty()) cell.failure = outcome.failure;
      if (!outcome.sample) continue;
      cell.samples.push_back(std::move(*outcome.sample));
      for (const std::string& note : outcome.notes) add_note(cell.notes, note);
      // Rounds that start together can all be slow by one accident, such as Ctrl-Z.
      Starts& starts = starts_.try_emplace(&cell, Starts{outcome.start, first_round}).first->second;
      starts.quickest = std::min(starts.quickest, outcome.start);
      cell.expensive_start =
          lineup_->runtimes[outcome.executable].runs_a_compiler() ||
          (starts.first_round != first_round && starts.quickest > kExpensiveStart);
      bool& pinned = pinned_.try_emplace(outcome.executable, true).first->second;
      record_->executables[outcome.executable].pinned = pinned = pinned && outcome.pinned;
    }
  }

  // What has a witness has one row. It starts over together, with new witnesses and longer recipes,
  // so that it stays in pairs.
  void hold_to_witnesses(std::size_t group) {
    const std::vector<Cell*>& cells = (*groups_)[group].cells.front();
    const bool last_attempt = attempts_[group] + 1 == kSkippedShares.size();
    bool disagrees = false;
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const std::optional<Cost>& cost = scheduler_.rows(group).front().costs[at];
      const std::string why = cost && (cost->has_enough_processes() || cost->status == Status::ok)
                                  ? disagreement(*cost)
                                  : "";
      if (why.empty()) continue;
      disagrees = true;
      if (last_attempt) cells[at]->failure = why;
    }
    if (!disagrees) return;
    if (!last_attempt) {
      ++attempts_[group];
      for (Cell* cell : cells) {
        if (!is_runnable(*cell)) continue;
        forget(cell);
        cell->notes = {
            "measured again with longer loops, as the first processes and their witness disagreed"};
      }
    }
    scheduler_.start_over(group);
  }

  // For cells that time ran out on before they could be held to their witnesses.
  void note_doubts(std::size_t group) {
    const std::vector<Cell*>& cells = (*groups_)[group].cells.front();
    for (std::size_t at = 0; at < cells.size(); ++at) {
      const std::optional<Cost>& cost = scheduler_.rows(group).front().costs[at];
      if (const std::string why = cost ? disagreement(*cost) : ""; !why.empty())
        add_note(cells[at]->notes, why);
    }
  }

  const std::vector<Group>* groups_;
  Lineup* lineup_;
  Record* record_;
  const Surroundings* surroundings_;
  Budget budget_;
  Scheduler scheduler_;
  std::mt19937_64 random_;
  // By group.
  std::vector<std::size_t> attempts_;
  // The groups whose first call has been seen.
  std::set<std::size_t> seen_;
  std::map<const Cell*, Starts> starts_;
  std::map<std::size_t, bool> pinned_;
};

}  // namespace

void sweep(const Plan& plan, const std::vector<Group>& groups, Lineup& lineup, Record& record,
           const Surroundings& surroundings) {
  for (const Runtime& runtime : lineup.runtimes) {
    if (runtime.failure.empty() && runtime.runs_a_compiler()) {
      surroundings.log.announce(fmt::format(
          "{}: MJIT compiles each method with a C compiler, for about a second, in each of {} "
          "processes. This can take minutes, and is not counted against --max-time.",
          runtime.executable.name, kMostCompilerProcesses + 1));
    }
  }
  Sweep(plan, groups, lineup, record, surroundings).run();
}

}  // namespace supercall
