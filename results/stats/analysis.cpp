#include "results/stats/analysis.hpp"

#include <algorithm>
#include <array>

#include "results/stats/disturbance.hpp"

namespace supercall {
namespace {

// The two rows may have left out different rounds, and the rival has rounds with other benchmarks
// too. So the rounds that the two cells share are judged anew, as a row of their own.
Comparison compare_benchmarks(const Cost& subject, const Cost& rival) {
  if (!subject.measured() || !rival.measured()) return compare(subject, rival);
  const auto shared_with = [](const Cell& cell, const Cell& other) {
    std::set<RoundId> rounds;
    for (const Sample& sample : other.samples) rounds.emplace(sample.run, sample.round);
    CellProcesses shared{process_costs(cell), required_processes(cell), cell.may_vary()};
    std::erase_if(shared.costs, [&](const ProcessCost& it) { return !rounds.contains(it.round); });
    return shared;
  };
  const std::array sides{shared_with(*subject.cell, *rival.cell),
                         shared_with(*rival.cell, *subject.cell)};
  if (sides[0].costs.empty()) return compare(subject, rival);
  const std::set<RoundId> left_out = disturbed_rounds(sides);
  return compare(cost_of(*subject.cell, sides[0].costs, left_out),
                 cost_of(*rival.cell, sides[1].costs, left_out));
}

}  // namespace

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
        {process_costs(*cell), std::max(required_processes(*cell), for_gate), cell->may_vary()});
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

bool Analyser::has_ratio(const Row& row, std::size_t executable) const {
  for (std::size_t at = 0; at < pairings_.size(); ++at) {
    if (pairings_[at].subject == executable && row.comparisons[at].ratio.value) return true;
  }
  return false;
}

void Analyser::set_against(Row& row, Row& rival) const {
  row.versus.assign(row.costs.size(), {});
  for (std::size_t at = 0; at < row.costs.size(); ++at) {
    std::optional<Cost>& own = row.costs[at];
    std::optional<Cost>& theirs = rival.costs[at];
    if (!own || !theirs) continue;
    const Comparison& comparison = row.versus[at] = compare_benchmarks(*own, *theirs);
    if (!comparison.ratio.value) continue;
    if (!comparison.precise(record_->precision)) {
      own->status = Status::imprecise;
      continue;
    }
    if (!has_ratio(row, at)) own->status = Status::ok;
    if (!has_ratio(rival, at)) theirs->status = Status::ok;
  }
}

Analysis::Analysis(const Record& analysed) : Analyser(analysed), record(&analysed) {
  std::map<std::string_view, std::size_t> places;
  for (const Benchmark& benchmark : analysed.benchmarks) {
    places.emplace(benchmark.name, benchmarks.size());
    for (const Row& each : benchmarks.emplace_back(rows(benchmark))) {
      for (const Gate cell : each.gates) gate = std::max(gate, cell);
    }
  }
  for (std::size_t at = 0; at < benchmarks.size(); ++at) {
    const std::string& versus = analysed.benchmarks[at].versus;
    if (versus.empty()) continue;
    std::vector<Row>& rivals = benchmarks[places.at(versus)];
    for (Row& each : benchmarks[at]) {
      const auto rival = std::ranges::lower_bound(rivals, each.depth, {}, &Row::depth);
      if (rival != rivals.end() && rival->depth == each.depth) set_against(each, *rival);
    }
  }
}

}  // namespace supercall
