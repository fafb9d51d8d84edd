#include "results/stats/analysis.hpp"

#include <algorithm>

#include "results/stats/disturbance.hpp"

namespace supercall {

Analyser::Analyser(const Record& record)
    : record_(&record), pairings_(pair_up(record.executables)) {
  for (const Executable& executable : record.executables)
    places_.emplace(executable.name, places_.size());
  std::vector<std::size_t> gated(record.executables.size());
  for (const Pairing& pairing : pairings_) gated[pairing.subject] += pairing.gated ? 1 : 0;
  for (const Benchmark& benchmark : record.benchmarks) {
    for (const Cell& cell : benchmark.cells) gated_cells_ += gated[places_.at(cell.executable)];
  }
}

std::optional<std::size_t> Analyser::primary_pairing(std::size_t executable) const {
  for (std::size_t at = 0; at < pairings_.size(); ++at) {
    if (pairings_[at].primary && pairings_[at].subject == executable) return at;
  }
  return std::nullopt;
}

std::size_t Analyser::gate_processes(std::size_t executable) const {
  return static_cast<std::size_t>(std::max(0, record_->executables[executable].gate_processes));
}

// The precision is asked of ratios. A cell answers for those that it is the subject of; a baseline
// is as good as its best ratio; and a cell with no ratio answers for its own interval, unless that
// is because the other side is too fast, which holds nothing up.
bool Analyser::is_precise(const Row& row, std::size_t executable, const Cost& cost) const {
  std::optional<bool> as_subject;
  std::optional<bool> as_baseline;
  bool beside_too_fast = false;
  for (std::size_t at = 0; at < pairings_.size(); ++at) {
    const std::size_t subject = pairings_[at].subject;
    const std::size_t baseline = pairings_[at].baseline;
    if (subject != executable && baseline != executable) continue;
    const std::optional<Cost>& other = row.costs[subject == executable ? baseline : subject];
    beside_too_fast |= other && other->status == Status::too_fast;
    if (!row.comparisons[at].ratio.value) continue;
    const bool precise = row.comparisons[at].precise(record_->precision);
    if (subject == executable) {
      as_subject = as_subject.value_or(true) && precise;
    } else {
      as_baseline = as_baseline.value_or(false) || precise;
    }
  }
  if (as_subject) return *as_subject;
  if (as_baseline.value_or(false)) return true;
  return cost.has_enough_processes() &&
         (cost.ns.within(record_->precision) || (!as_baseline && beside_too_fast));
}

Row Analyser::row(std::span<const Cell* const> cells) const {
  Row row{.depth = cells.front()->depth};
  row.costs.resize(record_->executables.size());
  std::vector<CellProcesses> processes;
  processes.reserve(cells.size());
  for (const Cell* cell : cells) {
    const auto for_gate =
        record_->fail_if_slower ? gate_processes(places_.at(cell->executable)) : 0;
    processes.push_back(
        {process_costs(*cell), std::max(required_processes(*cell), for_gate), !cell->depth});
  }
  const std::set<RoundId> left_out = disturbed_rounds(processes);
  for (std::size_t at = 0; at < cells.size(); ++at) {
    row.costs[places_.at(cells[at]->executable)] =
        cost_of(*cells[at], processes[at].costs, left_out);
  }

  for (const Pairing& pairing : pairings_) {
    const std::optional<Cost>& subject = row.costs[pairing.subject];
    const std::optional<Cost>& baseline = row.costs[pairing.baseline];
    Comparison& comparison = row.comparisons.emplace_back();
    Gate& gate = row.gates.emplace_back(Gate::exempt);
    if (!subject || !baseline) continue;
    comparison = compare(*subject, *baseline);
    if (record_->fail_if_slower && pairing.gated) {
      gate = judge(*subject, *baseline, comparison,
                   {*record_->fail_if_slower, gated_cells_,
                    std::min(gate_processes(pairing.subject), gate_processes(pairing.baseline))});
    }
  }
  for (std::size_t executable = 0; executable < row.costs.size(); ++executable) {
    std::optional<Cost>& cost = row.costs[executable];
    if (cost && cost->measured() && is_precise(row, executable, *cost)) cost->status = Status::ok;
  }
  return row;
}

std::vector<Row> Analyser::rows(const Benchmark& benchmark) const {
  std::map<std::optional<int>, std::vector<const Cell*>> by_depth;
  for (const Cell& cell : benchmark.cells) by_depth[cell.depth].push_back(&cell);
  std::vector<Row> all;
  all.reserve(by_depth.size());
  for (const auto& [depth, cells] : by_depth) all.push_back(row(cells));
  return all;
}

Analysis::Analysis(const Record& analysed) : Analyser(analysed), record(&analysed) {
  for (const Benchmark& benchmark : analysed.benchmarks) {
    for (const Row& each : benchmarks.emplace_back(rows(benchmark))) {
      for (const Gate cell : each.gates) gate = std::max(gate, cell);
    }
  }
}

}  // namespace supercall
