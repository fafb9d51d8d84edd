#include "results/stats/disturbance.hpp"

#include <algorithm>
#include <map>

namespace supercall {
namespace {

// A speed stands for the run only if the machine had it in at least one round of this many.
// Otherwise a short quiet spell would make all later rounds useless.
constexpr std::size_t kRoundsPerKept = 3;

// One round's paces, by cell, each over the best that its cell had; 0 where it had no process.
struct Slowness {
  RoundId round;
  std::vector<double> by_cell;
  double most = 0;

  // Whether the machine kept one speed through the round.
  [[nodiscard]] bool even() const {
    return std::ranges::all_of(by_cell,
                               [&](double it) { return it == 0 || it * kSamePace >= most; });
  }

  [[nodiscard]] bool is_like(const Slowness& other) const {
    return std::ranges::all_of(by_cell, [&](double it) {
      return it == 0 || (it * kSamePace >= other.most && it <= other.most * kSamePace);
    });
  }
};

// By run, since another run may have had another machine. Each run's fastest round comes first.
std::map<int, std::vector<Slowness>> slowness_of(std::span<const CellProcesses> cells) {
  std::map<RoundId, Slowness> rounds;
  for (std::size_t at = 0; at < cells.size(); ++at) {
    std::map<int, double> best;
    for (const ProcessCost& process : cells[at].costs) {
      double& pace = best.try_emplace(process.round.first, process.pace_ns).first->second;
      pace = std::min(pace, process.pace_ns);
    }
    for (const ProcessCost& process : cells[at].costs) {
      if (best[process.round.first] <= 0) continue;
      Slowness& round = rounds[process.round];
      round.round = process.round;
      round.by_cell.resize(cells.size());
      round.by_cell[at] = process.pace_ns / best[process.round.first];
      round.most = std::max(round.most, round.by_cell[at]);
    }
  }
  std::map<int, std::vector<Slowness>> runs;
  for (auto& [id, round] : rounds) runs[id.first].push_back(std::move(round));
  for (auto& [run, its] : runs) std::ranges::stable_sort(its, {}, &Slowness::most);
  return runs;
}

// Whether each cell has enough processes at the speed of `model`.
bool is_common(const Slowness& model, const std::vector<Slowness>& rounds,
               std::span<const CellProcesses> cells) {
  for (std::size_t at = 0; at < cells.size(); ++at) {
    std::size_t all = 0;
    std::size_t like = 0;
    for (const Slowness& round : rounds) {
      if (round.by_cell[at] == 0) continue;
      ++all;
      like += round.is_like(model) ? 1U : 0U;
    }
    if (all > 0 && like < std::max(cells[at].required, all / kRoundsPerKept)) return false;
  }
  return true;
}

// A change of speed does not slow all executables alike, so mixing speeds would blur the ratios.
// The fastest speed that is common stands for the run. Until there is one, every round counts.
std::set<RoundId> at_another_pace(std::span<const CellProcesses> cells) {
  std::set<RoundId> others;
  for (const auto& [run, its] : slowness_of(cells)) {
    const std::vector<Slowness>& rounds = its;
    const auto model = std::ranges::find_if(
        rounds, [&](const Slowness& it) { return it.even() && is_common(it, rounds, cells); });
    if (model == rounds.end()) continue;
    for (const Slowness& round : rounds) {
      if (!round.is_like(*model)) others.insert(round.round);
    }
  }
  return others;
}

// Of the rounds that still count. This sees what the pace cannot, such as a rival for the memory.
std::set<RoundId> slow_on_every_executable(std::span<const CellProcesses> cells,
                                           const std::set<RoundId>& left_out) {
  std::map<RoundId, std::size_t> slow;
  std::size_t measured = 0;
  for (const CellProcesses& cell : cells) {
    std::vector<ProcessCost> kept = cell.costs;
    std::erase_if(kept, [&](const ProcessCost& it) { return left_out.contains(it.round); });
    if (kept.empty()) continue;
    ++measured;
    const double slowest =
        std::ranges::max(without_outliers(values_of(kept, &ProcessCost::logarithm)));
    for (const ProcessCost& process : kept) {
      if (process.logarithm() > slowest) ++slow[process.round];
    }
  }
  std::set<RoundId> rounds;
  for (const auto& [round, count] : slow) {
    if (count == measured && measured > 1) rounds.insert(round);
  }
  return rounds;
}

}  // namespace

std::set<RoundId> disturbed_rounds(std::span<const CellProcesses> cells) {
  std::set<RoundId> rounds = at_another_pace(cells);
  rounds.merge(slow_on_every_executable(cells, rounds));
  return rounds;
}

}  // namespace supercall
