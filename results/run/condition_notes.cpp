#include "results/run/condition_notes.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "results/table/fields.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

// Clear of kSamePace on both sides of a speed.
constexpr double kSlowedMachine = kSamePace * kSamePace;

// Calls `visit(benchmark, row, cost)` for each cell that has processes.
void for_each_cost(const Analysis& analysis, auto visit) {
  for_each_row(analysis, [&](const Benchmark& benchmark, const Row& row) {
    for (const std::optional<Cost>& cost : row.costs) {
      if (cost && !cost->processes.empty()) visit(benchmark, row, *cost);
    }
  });
}

void add_heap_notes(std::vector<std::string>& notes, const Analysis& analysis) {
  for_each_cost(analysis, [&](const Benchmark&, const Row&, const Cost& cost) {
    for (const Recipe& recipe : cost.cell->recipes) {
      if (recipe.heap_bytes == 0) continue;
      add_note(notes, fmt::format("Loops that allocate had a heap with room for {:g} MiB of new "
                                  "objects of each size.",
                                  static_cast<double>(recipe.heap_bytes) / (1 << 20)));
    }
  });
}

void add_left_out_note(std::vector<std::string>& notes, const Analysis& analysis) {
  std::size_t processes = 0;
  std::size_t processes_left_out = 0;
  std::size_t slices = 0;
  std::size_t slices_left_out = 0;
  for_each_cost(analysis, [&](const Benchmark&, const Row&, const Cost& cost) {
    processes += cost.cell->samples.size();
    processes_left_out += cost.left_out.size();
    for (const ProcessCost& process : cost.processes) {
      slices += process.slices;
      slices_left_out += process.slices_left_out;
    }
  });
  std::vector<std::string> parts;
  if (processes_left_out > 0)
    parts.push_back(
        fmt::format("{} of {}", processes_left_out, counted(processes, "process", "es")));
  if (slices_left_out > 0)
    parts.push_back(fmt::format("{} of {}", slices_left_out, counted(slices, "slice")));
  if (!parts.empty())
    notes.push_back(fmt::format("Left out, as the machine was disturbed: {}.", listed(parts)));
}

void add_slowed_note(std::vector<std::string>& notes, const Analysis& analysis) {
  std::map<std::string, double> best;
  for_each_cost(analysis, [&](const Benchmark&, const Row&, const Cost& cost) {
    for (const Sample& sample : cost.cell->samples) {
      if (sample.pace_ns.empty()) continue;
      const auto pace = static_cast<double>(std::ranges::min(sample.pace_ns));
      double& its = best.try_emplace(cost.cell->executable, pace).first->second;
      its = std::min(its, pace);
    }
  });
  std::set<const Row*> rows;
  std::string first;
  for_each_cost(analysis, [&](const Benchmark& benchmark, const Row& row, const Cost& cost) {
    const double pace = median_of(cost.processes, &ProcessCost::pace_ns);
    if (pace <= kSlowedMachine * best[cost.cell->executable]) return;
    if (rows.empty()) first = row_name(benchmark, row);
    rows.insert(&row);
  });
  if (rows.empty()) return;
  notes.push_back(fmt::format(
      "{}{}: the machine was slower than at its best, which raises costs and can move ratios.",
      first, rows.size() == 1 ? "" : " and " + counted(rows.size() - 1, "more row")));
}

}  // namespace

std::vector<std::string> condition_notes(const Analysis& analysis) {
  std::vector<std::string> notes;
  add_heap_notes(notes, analysis);
  add_slowed_note(notes, analysis);
  add_left_out_note(notes, analysis);
  return notes;
}

}  // namespace supercall
