#include "results/run/run_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "results/run/build_notes.hpp"
#include "results/run/condition_notes.hpp"
#include "results/run/versus.hpp"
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

using Places = std::map<const Benchmark*, std::vector<const Row*>>;

// "kwargs and zsuper at depths 5 and 10", with a benchmark's name alone for all of its rows.
std::string name_rows(const Analysis& analysis, const Places& places) {
  std::vector<std::string> names;
  for (const auto& [benchmark, rows] : places) {
    const std::size_t all =
        analysis
            .benchmarks[static_cast<std::size_t>(benchmark - analysis.record->benchmarks.data())]
            .size();
    std::vector<std::string> depths;
    for (const Row* row : rows) depths.push_back(std::to_string(row->depth.value_or(0)));
    if (rows.size() == 1) {
      names.push_back(row_name(*benchmark, *rows.front()));
    } else {
      names.push_back(benchmark->name +
                      (rows.size() == all ? "" : " at depths " + listed(depths, kPlacesNamed)));
    }
  }
  return listed(names, kPlacesNamed);
}

// One line for each thing that `say(cost)` says of an executable's cells, naming those unless it is
// all.
std::vector<std::string> about_cells(const Analysis& analysis, auto say) {
  std::map<std::pair<std::size_t, std::string>, Places> said;
  std::size_t rows = 0;
  for_each_row(analysis, [&](const Benchmark& benchmark, const Row& row) {
    ++rows;
    for (std::size_t executable = 0; executable < row.costs.size(); ++executable) {
      if (!row.costs[executable]) continue;
      for (const std::string& text : say(*row.costs[executable]))
        said[{executable, text}][&benchmark].push_back(&row);
    }
  });
  std::vector<std::string> lines;
  lines.reserve(said.size());
  for (const auto& [key, places] : said) {
    std::size_t count = 0;
    for (const auto& [benchmark, its] : places) count += its.size();
    lines.push_back(fmt::format(
        "{}{}: {}", analysis.record->executables[key.first].name,
        count == rows && rows > 1 ? "" : " (" + name_rows(analysis, places) + ')', key.second));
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
      fmt::format("{} of {} processes were about {:.0f} times slower than the rest; they count",
                  slow.size(), cost.processes.size(), median(slow) / usual));
}

std::vector<std::string> cell_notes(const Cost& cost) {
  std::vector<std::string> notes = cost.cell->notes;
  add_minority_notes(notes, cost);
  if (cost.status == Status::too_fast) {
    notes.emplace_back("too-fast to tell from the empty loop, so a bound is shown");
  } else if (cost.status == Status::not_compiled) {
    notes.emplace_back("not-compiled: the loop ran at the interpreter's speed, so it has no ratio");
  } else if (!cost.cause.empty()) {
    notes.push_back(fmt::format("{}: {}", name_of(cost.status), split(cost.cause, '\n').front()));
  }
  return notes;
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

void add_quotient_notes(std::vector<std::string>& notes, const Analysis& analysis) {
  for (std::size_t at = 0; at < analysis.pairings().size(); ++at) {
    const Pairing& pairing = analysis.pairings()[at];
    Places rows;
    for_each_row(analysis, [&](const Benchmark& benchmark, const Row& row) {
      if (departs_from_quotient(row, pairing, row.comparisons[at].ratio))
        rows[&benchmark].push_back(&row);
    });
    if (rows.empty()) continue;
    notes.push_back(
        fmt::format("{} is not the quotient of the two speeds for {}: it comes from pairs alone.",
                    pairing_name(*analysis.record, pairing), name_rows(analysis, rows)));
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

}  // namespace

std::vector<std::string> failures(const Analysis& analysis) {
  std::vector<std::string> lines = about_cells(analysis, [](const Cost& cost) {
    return cost.status == Status::failed ? std::vector{cost.cause} : std::vector<std::string>{};
  });
  std::ranges::copy(analysis.record->errors, std::back_inserter(lines));
  return lines;
}

std::string once_note(const Analysis& analysis) {
  Places places;
  for_each_row(analysis, [&](const Benchmark& benchmark, const Row& row) {
    if (std::ranges::any_of(row.costs, [](const std::optional<Cost>& it) {
          return it && !it->processes.empty() && it->cell->timed_once();
        }))
      places[&benchmark].push_back(&row);
  });
  if (places.empty()) return "";
  return name_rows(analysis, places) + ": timed once in each fresh process, warm-up included.";
}

std::vector<std::string> warnings(const Analysis& analysis) {
  const Record& record = *analysis.record;
  std::vector<std::string> notes = record.notes;
  std::ranges::move(build_notes(analysis), std::back_inserter(notes));
  add_quotient_notes(notes, analysis);
  std::ranges::move(versus_doubts(analysis), std::back_inserter(notes));
  if (const std::string once = once_note(analysis); !once.empty()) notes.push_back(once);
  for (std::size_t at = 0; at < record.executables.size(); ++at) {
    if (const std::optional<double> change = drift(analysis, at)) {
      notes.push_back(fmt::format(
          "{} was unsteady: its costs {} {:.0f}% during the run. Ratios are surer than costs.",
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
  return notes;
}

}  // namespace supercall
