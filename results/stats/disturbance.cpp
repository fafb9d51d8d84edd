#include "results/stats/disturbance.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace supercall {
namespace {

// A speed stands for the run only if the machine had it in at least one round of this many.
// Otherwise a short quiet spell would make all later rounds useless.
constexpr std::size_t kRoundsPerKept = 8;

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
  for (auto& [run, its] : runs)
    std::ranges::sort(its, {}, [](const Slowness& it) { return std::pair(it.most, it.round); });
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

// Of the rounds that still count, those with an unusually slow process that the machine explains.
// Its speed can change between two readings of the pace, and the pace does not see everything, such
// as a rival for the memory.
std::set<RoundId> slowed_by_the_machine(std::span<const CellProcesses> cells,
                                        const std::set<RoundId>& left_out) {
  // Both figures are logarithms, over the cell's usual.
  struct Suspicion {
    std::size_t slow_cells = 0;
    double most_slowed = 0;
    double worst_pace = 0;
  };
  std::map<RoundId, Suspicion> rounds;
  std::size_t measured = 0;
  for (const CellProcesses& cell : cells) {
    std::vector<ProcessCost> kept = cell.costs;
    std::erase_if(kept, [&](const ProcessCost& it) { return left_out.contains(it.round); });
    if (kept.empty()) continue;
    ++measured;
    const std::vector<double> typical = without_outliers(values_of(kept, &ProcessCost::logarithm));
    const double slowest = std::ranges::max(typical);
    const double usual = median(typical);
    const double pace = median_of(kept, &ProcessCost::pace_ns);
    for (const ProcessCost& process : kept) {
      Suspicion& round = rounds[process.round];
      if (pace > 0)
        round.worst_pace = std::max(round.worst_pace, std::log(process.worst_pace_ns / pace));
      if (process.logarithm() <= slowest) continue;
      ++round.slow_cells;
      round.most_slowed = std::max(round.most_slowed, process.logarithm() - usual);
    }
  }
  const bool may_vary = std::ranges::any_of(cells, &CellProcesses::may_vary);
  std::set<RoundId> slowed;
  for (const auto& [id, round] : rounds) {
    if (round.slow_cells == 0) continue;
    if (round.most_slowed <= round.worst_pace ||
        (round.slow_cells == measured && measured > 1 && !may_vary))
      slowed.insert(id);
  }
  // A cell with few processes could lose them all to the others' rounds.
  const auto loses_all = [&](const CellProcesses& cell) {
    return !cell.costs.empty() && std::ranges::all_of(cell.costs, [&](const ProcessCost& it) {
      return slowed.contains(it.round) || left_out.contains(it.round);
    });
  };
  return std::ranges::any_of(cells, loses_all) ? std::set<RoundId>{} : slowed;
}

}  // namespace

std::set<RoundId> disturbed_rounds(std::span<const CellProcesses> cells) {
  std::set<RoundId> rounds = at_another_pace(cells);
  rounds.merge(slowed_by_the_machine(cells, rounds));
  return rounds;
}

}  // namespace supercall
