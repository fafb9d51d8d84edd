#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <span>
#include <tuple>
#include <vector>

#include "drivers/schedule/plan.hpp"
#include "results/stats/analysis.hpp"

// What to measure next, and when to stop: from estimates, a budget and CPUs. Nothing here starts a
// process or reads a clock.
namespace supercall {

struct Budget {
  Clock::duration time{};
  // Each group gets these whatever the time.
  int rounds = 0;
  // The most that one loop's warm-up may take, and one witness.
  Clock::duration warm_up{};
  Clock::duration witness{};
};

Budget budget_for(const Plan& plan, const Record& record);

// What the schedule must allow an executable.
struct Limits {
  std::optional<std::size_t> processes;
  // Of its processes side by side.
  std::optional<int> at_once;
};

// One group's part in some rounds.
struct Entry {
  std::size_t group = 0;
  // By depth, then by executable.
  std::vector<std::vector<bool>> wanted;
};

// Rounds that start together. A round has, for each entry, a fresh process of each executable that
// has a cell in it.
struct Rounds {
  // A match is one group, or a group and some that are compared with it.
  std::size_t match = 0;
  // Rounds are numbered through the whole run.
  int first = 0;
  int count = 0;
  std::vector<Entry> entries;
  // As many rounds as there are of these are timed at once, each on one of its own.
  std::vector<int> cpus;
};

class Scheduler {
 public:
  // `limits` are by executable. It keeps looking at the record and the groups.
  Scheduler(const Record& record, std::span<const Group> groups, std::vector<Limits> limits,
            const Budget& budget, std::vector<int> cpus);

  // Empty once every cell is settled or the budget is spent.
  std::optional<Rounds> next();

  // Takes in the samples that those rounds have added.
  void finished(const Rounds& rounds, Clock::duration took);
  // For a group whose samples have been thrown away.
  void start_over(std::size_t group);

  // A group's estimates, by depth.
  [[nodiscard]] const std::vector<Row>& rows(std::size_t group) const { return rows_[group]; }
  // From 0 to 1.
  [[nodiscard]] double progress() const;

 private:
  struct Standing {
    // The first is the rival of the others.
    std::vector<std::size_t> groups;
    int rounds = 0;
    Clock::duration spent{};
    double progress = 0;
  };
  // The least goes next.
  using Priority = std::tuple<bool, Clock::duration, std::size_t>;

  void analyse(std::size_t match);
  [[nodiscard]] Priority priority(std::size_t match) const;
  // The row of a group's rival that has the depth of its own `row`.
  [[nodiscard]] std::size_t rival_row(std::size_t group, std::size_t row) const;
  [[nodiscard]] std::vector<std::vector<bool>> open_rows(const Standing& standing) const;
  [[nodiscard]] bool can_take_more(const Cell& cell, std::size_t executable) const;
  [[nodiscard]] bool is_settled(const Row& row, std::size_t executable) const;
  [[nodiscard]] bool is_open(const Row& row, const std::vector<Cell*>& cells) const;
  [[nodiscard]] int side_by_side(const Rounds& rounds) const;

  Analyser analyser_;
  std::span<const Group> groups_;
  std::vector<Limits> limits_;
  Budget budget_;
  std::vector<int> cpus_;
  // By match, and by group.
  std::vector<Standing> standings_;
  std::vector<std::vector<Row>> rows_;
  std::set<Priority> queue_;
  Clock::duration spent_{};
  double progress_ = 0;
  int round_ = 0;
  bool regression_found_ = false;
};

// How many short slices of one depth the next round should take, for the narrowest interval in the
// least time. `start_ns` is that depth's share of what starting a round takes.
int slices_worth_taking(const std::vector<Cell*>& cells, double start_ns);

}  // namespace supercall
