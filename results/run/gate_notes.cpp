#include "results/run/gate_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "results/table/fields.hpp"
#include "results/text/text.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

// Calls `visit(benchmark, row, pairing)` for each gated cell that the gate found so.
void for_each_gated(const Analysis& analysis, Gate found, auto visit) {
  for_each_row(analysis, [&](const Benchmark& benchmark, const Row& row) {
    for (std::size_t at = 0; at < row.gates.size(); ++at) {
      const Pairing& pairing = analysis.pairings()[at];
      if (pairing.gated && row.costs[pairing.subject] && row.gates[at] == found)
        visit(benchmark, row, at);
    }
  });
}

std::vector<std::string> deciding_cells(const Analysis& analysis) {
  std::multimap<double, std::string> by_speed;
  for_each_gated(
      analysis, analysis.gate, [&](const Benchmark& benchmark, const Row& row, std::size_t at) {
        const Estimate& ratio = row.comparisons[at].ratio;
        by_speed.emplace(
            ratio.value.value_or(ratio.high.value_or(1)),
            fmt::format("{}, {}{}", row_name(benchmark, row),
                        pairing_name(*analysis.record, analysis.pairings()[at]),
                        analysis.gate == Gate::unmeasured ? "" : ": " + format_interval(ratio)));
      });
  std::vector<std::string> cells;
  cells.reserve(by_speed.size());
  for (auto& [speed, text] : by_speed) cells.push_back(std::move(text));
  return cells;
}

std::string fault(const Analysis& analysis) {
  if (analysis.gate == Gate::slower)
    return fmt::format("more than {} slower",
                       format_percent(analysis.record->fail_if_slower.value_or(0)));
  return analysis.gate == Gate::undecided ? "undecided when the run ended"
                                          : "failed or not compiled";
}

std::string passed(const Analysis& analysis) {
  std::string text = fmt::format("gate: passed: no cell is more than {} slower",
                                 format_percent(analysis.record->fail_if_slower.value_or(0)));
  std::size_t unseen = 0;
  for_each_gated(analysis, Gate::exempt,
                 [&](const Benchmark&, const Row&, std::size_t) { ++unseen; });
  if (unseen > 0) text += fmt::format("; {} could not be compared", counted(unseen, "cell"));
  std::size_t fewest = SIZE_MAX;
  for_each_gated(analysis, Gate::clear, [&](const Benchmark&, const Row& row, std::size_t at) {
    fewest = std::min(fewest, row.comparisons[at].count);
  });
  if (fewest < kGateProcesses)
    text += fmt::format("; {} processes a cell can miss a fault that few of them have", fewest);
  return text;
}

}  // namespace

std::string gate_answer(const Analysis& analysis) {
  if (analysis.gate == Gate::exempt) return "gate: no cell could be compared";
  if (analysis.gate == Gate::clear) return passed(analysis);
  const std::vector<std::string> cells = deciding_cells(analysis);
  const char* example = analysis.gate == Gate::unmeasured ? ", such as" : "; the worst is";
  return fmt::format("gate: {}: {} {}{} {}", analysis.gate == Gate::slower ? "failed" : "no answer",
                     counted(cells.size(), "cell"), fault(analysis),
                     cells.size() == 1 ? ":" : example, cells.front());
}

std::vector<std::string> gate_cells(const Analysis& analysis) {
  if (analysis.gate <= Gate::clear) return {};
  std::vector<std::string> lines = deciding_cells(analysis);
  for (std::string& line : lines) line = fmt::format("gate: {}: {}", fault(analysis), line);
  return lines;
}

}  // namespace supercall
