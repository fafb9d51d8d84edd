#include "results/run/run_notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "results/run/condition_notes.hpp"
#include "results/stats/steadiness.hpp"
#include "results/table/fields.hpp"
#include "results/text/text.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

constexpr std::size_t kPlacesNamed = 3;
constexpr double kVisible = 0.03;
// Twice is what a neighbour on the core does, and it can come and go between readings of the pace.
constexpr double kRemarkable = 2.5;

// One line for each thing that `say(cost)` says of an executable's cells, naming those cells.
std::vector<std::string> about_cells(const Analysis& analysis, auto say) {
  std::map<std::pair<std::size_t, std::string>, std::vector<std::string>> places;
  std::size_t rows = 0;
  for_each_row(analysis, [&](const Benchmark& benchmark, const Row& row) {
    ++rows;
    for (std::size_t executable = 0; executable < row.costs.size(); ++executable) {
      if (!row.costs[executable]) continue;
      for (const std::string& text : say(*row.costs[executable])) {
        places[{executable, text}].push_back(row_name(benchmark, row));
      }
    }
  });
  std::vector<std::string> lines;
  for (auto& [key, names] : places) {
    const std::size_t count = names.size();
    if (count > kPlacesNamed) {
      names.resize(1);
      names.front() += " and " + counted(count - 1, "more cell");
    }
    const std::string where =
        count == rows && rows > 1 ? "" : fmt::format(" ({})", fmt::join(names, ", "));
    lines.push_back(
        fmt::format("{}{}: {}", analysis.record->executables[key.first].name, where, key.second));
  }
  return lines;
}

// What some of a cell's processes did otherwise than the rest, with no fault of the machine's.
void add_minority_notes(std::vector<std::string>& notes, const Cost& cost) {
  if (!cost.measured()) return;
  const std::vector<Sample>& samples = cost.cell->samples;
  if (const auto count = std::ranges::count(samples, true, &Sample::not_compiled); count > 0) {
    notes.push_back(
        fmt::format("{} of {} processes did not stay compiled; they count like the rest", count,
                    samples.size()));
  }
  const double usual = median_of(cost.processes, &ProcessCost::ns);
  std::vector<double> slow = values_of(cost.processes, &ProcessCost::ns);
  std::erase_if(slow, [&](double ns) { return ns < kRemarkable * usual; });
  if (slow.empty()) return;
  notes.push_back(
      fmt::format("{} of {} processes were about {:.0f} times slower than the rest; "
                  "nothing shows that the machine was at fault, so they count",
                  slow.size(), cost.processes.size(), median(slow) / usual));
}

std::vector<std::string> cell_notes(const Cost& cost) {
  std::vector<std::string> notes = cost.cell->notes;
  add_minority_notes(notes, cost);
  if (cost.status == Status::too_fast) {
    notes.emplace_back("too-fast: no slower than the empty loop can resolve, so a bound is shown");
  } else if (cost.status == Status::not_compiled) {
    notes.emplace_back(
        "not-compiled: the loop itself ran at about the interpreter's speed, so it has no ratio");
  } else if (!cost.cause.empty()) {
    notes.push_back(fmt::format("{}: {}", name_of(cost.status), split(cost.cause, '\n').front()));
  }
  return notes;
}

std::string describe(const Machine& machine) {
  return machine.cpu.empty() ? machine.hostname
                             : fmt::format("{} ({})", machine.hostname, machine.cpu);
}

// A cell that had fewer processes than its partner saw only a part of the run.
bool departs_from_quotient(const Row& row, const Pairing& pairing, const Estimate& ratio) {
  const std::optional<Cost>& subject = row.costs[pairing.subject];
  const std::optional<Cost>& baseline = row.costs[pairing.baseline];
  if (!subject || !baseline || !ratio.value || !ratio.high) return false;
  const double quotient = baseline->logarithm.centre - subject->logarithm.centre;
  return std::abs(quotient - std::log(*ratio.value)) >
         std::max(kVisible, std::log(*ratio.high / *ratio.value));
}

void add_comparison_notes(std::vector<std::string>& notes, const Analysis& analysis) {
  const Record& record = *analysis.record;
  for (std::size_t at = 0; at < analysis.pairings().size(); ++at) {
    const Pairing& pairing = analysis.pairings()[at];
    bool compared = false;
    bool unpaired = false;
    std::size_t departures = 0;
    for_each_row(analysis, [&](const Benchmark&, const Row& row) {
      compared |= row.comparisons[at].verdict != Verdict::none || row.comparisons[at].ratio.value;
      unpaired |= !row.comparisons[at].paired;
      departures += departs_from_quotient(row, pairing, row.comparisons[at].ratio) ? 1U : 0U;
    });
    const Machine& left = record.executables[pairing.subject].machine;
    const Machine& right = record.executables[pairing.baseline].machine;
    if (compared && left != right) {
      notes.push_back(fmt::format("{} is a ratio across machines: {} and {}",
                                  pairing_name(record, pairing), describe(left), describe(right)));
    }
    if (departures > 0) {
      notes.push_back(
          fmt::format("{} is not the quotient of the two speeds in {}: it comes from pairs alone, "
                      "and a speed also from processes that have no partner",
                      pairing_name(record, pairing), counted(departures, "row")));
    }
    if (unpaired) {
      notes.push_back(pairing_name(record, pairing) +
                      " compares separate runs; its interval does not cover drift between them");
    }
  }
}

// "12 processes", "10-25 processes", with those of expensive starts apart.
void add_sampling_notes(std::vector<std::string>& notes, const Analysis& analysis) {
  std::map<std::string, std::vector<std::size_t>> counts;
  bool imprecise = false;
  for_each_row(analysis, [&](const Benchmark&, const Row& row) {
    for (const std::optional<Cost>& cost : row.costs) {
      if (!cost || !cost->measured()) continue;
      counts[cost->cell->expensive_start ? cost->cell->executable : ""].push_back(
          cost->processes.size());
      imprecise |= cost->status == Status::imprecise;
    }
  });
  const std::string precision = format_percent(analysis.record->precision);
  if (imprecise) {
    notes.push_back(fmt::format(
        "~ marks an imprecise cell: the run ended before it was known to {}", precision));
  }
  for (const auto& [executable, values] : counts) {
    const auto [least, most] = std::ranges::minmax(values);
    const std::string processes =
        (least == most ? "" : fmt::format("{}-", least)) + counted(most, "process", "es");
    notes.push_back(
        executable.empty()
            ? fmt::format("Intervals are 95%, over {} a cell; precision asked: {}.", processes,
                          precision)
            : fmt::format("{}: {} a cell where a start is expensive", executable, processes));
  }
}

// The cells that the gate passes over, as too fast or unsupported.
std::size_t gated_but_exempt(const Analysis& analysis) {
  std::size_t count = 0;
  for_each_row(analysis, [&](const Benchmark&, const Row& row) {
    for (std::size_t at = 0; at < row.gates.size(); ++at)
      count += analysis.pairings()[at].gated && row.gates[at] == Gate::exempt ? 1U : 0U;
  });
  return count;
}

}  // namespace

std::vector<std::string> describe_builds(const Record& record) {
  std::vector<std::string> lines;
  for (const Executable& executable : record.executables) {
    if (executable.description.empty()) continue;
    const bool elsewhere = executable.machine != record.machine;
    lines.push_back(fmt::format("{}: {}{}", executable.name, executable.description,
                                elsewhere ? " on " + describe(executable.machine) : ""));
  }
  return lines;
}

std::vector<std::string> failures(const Analysis& analysis) {
  std::vector<std::string> lines = about_cells(analysis, [](const Cost& cost) {
    return cost.status == Status::failed ? std::vector{cost.cause} : std::vector<std::string>{};
  });
  std::ranges::copy(analysis.record->errors, std::back_inserter(lines));
  return lines;
}

std::vector<std::string> gate_notes(const Analysis& analysis) {
  const Record& record = *analysis.record;
  if (!record.fail_if_slower) return {};
  const std::string limit = format_percent(*record.fail_if_slower);
  if (analysis.gate == Gate::exempt) return {"gate: no cell could be compared"};
  if (analysis.gate == Gate::clear) {
    const std::size_t unseen = gated_but_exempt(analysis);
    return {fmt::format(
        "gate: passed: no cell is more than {} slower{}", limit,
        unseen == 0 ? "" : fmt::format("; {} could not be compared", counted(unseen, "cell")))};
  }
  std::vector<std::string> lines;
  for_each_row(analysis, [&](const Benchmark& benchmark, const Row& row) {
    for (std::size_t at = 0; at < row.gates.size(); ++at) {
      if (row.gates[at] != analysis.gate) continue;
      std::string finding = fmt::format("more than {} slower", limit);
      if (analysis.gate != Gate::slower) {
        finding = analysis.gate == Gate::undecided ? "undecided when the run ended"
                                                   : "failed or not compiled";
      }
      lines.push_back(fmt::format("gate: {}: {}, {}: {}", finding, row_name(benchmark, row),
                                  pairing_name(record, analysis.pairings()[at]),
                                  format_interval(row.comparisons[at].ratio)));
    }
  });
  return lines;
}

std::vector<std::string> warnings(const Analysis& analysis) {
  const Record& record = *analysis.record;
  std::vector<std::string> notes = record.notes;
  add_comparison_notes(notes, analysis);
  for (std::size_t at = 0; at < record.executables.size(); ++at) {
    if (const std::optional<double> change = drift(analysis, at)) {
      notes.push_back(fmt::format(
          "{} was unsteady: its costs {} {:.0f}% from the start of the run to its end. "
          "Ratios come from pairs, so what slowed both sides alike is not in them.",
          record.executables[at].name, *change > 0 ? "rose" : "fell", std::abs(*change) * 100));
    }
  }
  return notes;
}

std::vector<std::string> run_notes(const Analysis& analysis) {
  std::vector<std::string> notes = warnings(analysis);
  for (const std::string& error : analysis.record->errors)
    notes.emplace_back(split(error, '\n').front());
  std::ranges::move(about_cells(analysis, cell_notes), std::back_inserter(notes));
  std::ranges::move(condition_notes(analysis), std::back_inserter(notes));
  add_sampling_notes(notes, analysis);
  std::ranges::move(gate_notes(analysis), std::back_inserter(notes));
  return notes;
}

}  // namespace supercall
