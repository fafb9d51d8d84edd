#include "results/run/run_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "results/run/event_tables.hpp"
#include "results/run/reason_table.hpp"
#include "results/run/versus.hpp"
#include "results/stats/scaling.hpp"
#include "results/table/fields.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

// More comparisons than this do not fit beside the speeds in 100 columns.
constexpr std::size_t kComparisonsBesideSpeeds = 1;

void add_column(Table& table, const Section& section, Column column, auto field_of) {
  table.columns.push_back(std::move(column));
  for (std::size_t at = 0; at < section.rows.size(); ++at) {
    table.rows[at].push_back(field_of(*section.rows[at].row));
  }
}

bool any_cost(const Section& section, std::size_t executable, auto test) {
  return std::ranges::any_of(section.rows, [&](const LabelledRow& labelled) {
    const std::optional<Cost>& cost = labelled.row->costs[executable];
    return cost && test(*cost);
  });
}

bool has_cells(const Section& section, std::size_t executable) {
  return any_cost(section, executable, [](const Cost&) { return true; });
}

bool allocates(const Cost& cost) { return cost.objects_per_call.value_or(0) >= 0.005; }

Field objects_field(const std::optional<Cost>& cost) {
  if (!cost || !cost->objects_per_call) return {"-"};
  return {Field::of(std::round(*cost->objects_per_call * 100) / 100).text};
}

// Where all executables allocate alike, that is one more column of `speeds`, and the result is
// empty.
Table add_objects(Table& speeds, const Record& record, const Section& section) {
  std::vector<std::size_t> rubies;
  for (std::size_t at = 0; at < record.executables.size(); ++at) {
    if (record.executables[at].mode != kNative && has_cells(section, at)) rubies.push_back(at);
  }
  if (std::ranges::none_of(rubies, [&](auto at) { return any_cost(section, at, allocates); }))
    return {};
  const bool alike = std::ranges::all_of(section.rows, [&](const LabelledRow& labelled) {
    const auto text = [&](std::size_t at) { return objects_field(labelled.row->costs[at]).text; };
    return std::ranges::all_of(rubies, [&](auto at) { return text(at) == text(rubies.front()); });
  });
  if (alike) rubies.resize(1);
  Table apart = alike ? Table{} : section.table("objects allocated by a call");
  for (const std::size_t at : rubies) {
    add_column(alike ? speeds : apart, section, {alike ? "objects" : record.executables[at].name},
               [&](const Row& row) { return objects_field(row.costs[at]); });
  }
  return apart;
}

Field gc_field(const std::optional<Cost>& cost) {
  return {cost && cost->gc_share ? fmt::format("{:.0f}%", 100 * *cost->gc_share) : "-"};
}

// It has no rows unless the collector takes a visible share of some cell.
Table collector_table(const Record& record, const Section& section) {
  Table table = section.table("the collector's share of the cost");
  bool visible = false;
  for (std::size_t at = 0; at < record.executables.size(); ++at) {
    if (!any_cost(section, at, [](const Cost& cost) { return cost.gc_share.has_value(); }))
      continue;
    visible |= any_cost(section, at, [](const Cost& cost) { return cost.gc_share >= 0.005; });
    add_column(table, section, {record.executables[at].name},
               [&](const Row& row) { return gc_field(row.costs[at]); });
  }
  return visible ? table : Table{};
}

void add_comparison(Table& table, const Analysis& analysis, const Section& section,
                    std::size_t at) {
  add_column(table, section, {pairing_name(*analysis.record, analysis.pairings()[at])},
             [&](const Row& row) { return ratio_field(row.comparisons[at]); });
  add_column(table, section, {.left = true, .attached = true},
             [&](const Row& row) { return verdict_field(row.comparisons[at]); });
}

std::string_view kind_of(const Record& record, const Pairing& pairing) {
  if (record.executables[pairing.subject].mode == kNative)
    return "times faster that native C++ calls are";
  return pairing.within_build ? "ratios within a build" : "ratios between builds";
}

void add_speeds_and_ratios(std::vector<Table>& tables, const Analysis& analysis,
                           const Section& section) {
  const Record& record = *analysis.record;
  Table speeds = section.table(section.title);
  for (std::size_t at = 0; at < record.executables.size(); ++at) {
    if (!has_cells(section, at)) continue;
    add_column(speeds, section, {record.executables[at].name + " i/s"},
               [&](const Row& row) { return speed_field(row.costs[at]); });
    add_column(speeds, section, {.heading = "ns/call", .attached = true},
               [&](const Row& row) { return cost_field(row.costs[at]); });
  }
  Table objects = add_objects(speeds, record, section);

  std::map<std::string_view, std::vector<std::size_t>, std::greater<>> by_kind;
  std::size_t count = 0;
  for (std::size_t at = 0; at < analysis.pairings().size(); ++at) {
    const Pairing& pairing = analysis.pairings()[at];
    if (!has_cells(section, pairing.subject) || !has_cells(section, pairing.baseline)) continue;
    by_kind[kind_of(record, pairing)].push_back(at);
    ++count;
  }
  tables.push_back(std::move(speeds));
  for (const auto& [kind, pairings] : by_kind) {
    if (count > kComparisonsBesideSpeeds) tables.push_back(section.table(std::string(kind)));
    for (const std::size_t at : pairings) add_comparison(tables.back(), analysis, section, at);
  }
  if (!objects.rows.empty()) tables.push_back(std::move(objects));
}

Table scaling_table(const Analysis& analysis, const std::vector<Row>& rows) {
  Table table{.columns = {{"cost per level", true}, {"depths"}, {"ns"}}};
  for (std::size_t at = 0; at < analysis.record->executables.size(); ++at) {
    for (const Segment& segment : fit_scaling(rows, at)) {
      table.rows.push_back({{analysis.record->executables[at].name},
                            {fmt::format("{}-{}", segment.from, segment.to)},
                            {format_interval({segment.ns_per_level, segment.low, segment.high})}});
    }
  }
  return table;
}

}  // namespace

Table Section::table(std::string table_title) const {
  Table table{.title = std::move(table_title), .columns = {key}};
  for (const LabelledRow& row : rows) table.rows.push_back({{row.label}});
  return table;
}

std::vector<Section> sections(const Analysis& analysis) {
  std::vector<Section> all;
  Section jobs{.key = {"benchmark", true}};
  for (std::size_t at = 0; at < analysis.benchmarks.size(); ++at) {
    const Benchmark& benchmark = analysis.record->benchmarks[at];
    const std::string gc = benchmark.gc_off ? " (GC off)" : "";
    const std::vector<Row>& rows = analysis.benchmarks[at];
    if (!rows.front().depth) {
      const bool once = std::ranges::any_of(benchmark.cells, &Cell::timed_once);
      jobs.rows.push_back(
          {benchmark.name + gc + (once ? " (once)" : ""), &rows.front(), benchmark.versus});
      continue;
    }
    Section& section = all.emplace_back(
        Section{fmt::format("{}: {}{}", benchmark.name, benchmark.description, gc), {"n"}, {}, at});
    for (const Row& row : rows)
      section.rows.push_back({std::to_string(row.depth.value_or(0)), &row, benchmark.versus});
  }
  all.push_back(std::move(jobs));
  std::erase_if(all, [&](const Section& section) {
    for (std::size_t at = 0; at < analysis.record->executables.size(); ++at) {
      if (any_cost(section, at, [](const Cost& cost) { return cost.status != Status::failed; })) {
        return false;
      }
    }
    return true;
  });
  return all;
}

std::vector<Table> section_tables(const Analysis& analysis, const Section& section) {
  std::vector<Table> tables;
  add_speeds_and_ratios(tables, analysis, section);
  std::ranges::move(versus_tables(*analysis.record, section), std::back_inserter(tables));
  tables.push_back(collector_table(*analysis.record, section));
  if (section.shape) tables.push_back(scaling_table(analysis, analysis.benchmarks[*section.shape]));
  std::ranges::move(event_tables(analysis, section), std::back_inserter(tables));
  tables.push_back(reason_table(analysis, section));
  std::erase_if(tables, [](const Table& table) { return table.rows.empty(); });
  return tables;
}

const Row& shallow_row(const std::vector<Row>& rows) {
  return rows.size() > 1 && rows.front().depth == 0 ? rows[1] : rows.front();
}

}  // namespace supercall
