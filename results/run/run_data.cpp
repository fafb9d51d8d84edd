#include "results/run/run_data.hpp"

#include <boost/json/value.hpp>

#include "results/model/json.hpp"
#include "results/model/record_file.hpp"
#include "results/run/event_tables.hpp"
#include "results/run/versus.hpp"
#include "results/stats/scaling.hpp"
#include "results/table/json_table.hpp"

namespace supercall {
namespace {

std::vector<Field> cell_fields(const Analysis& analysis, const Benchmark& benchmark, const Row& row,
                               std::size_t executable, const Cost& cost) {
  const std::optional<std::size_t> pairing = analysis.primary_pairing(executable);
  const Comparison comparison = pairing ? row.comparisons[*pairing] : Comparison{};
  return {{benchmark.name},
          Field::of(row.depth),
          {cost.cell->executable},
          {std::string(name_of(cost.status))},
          Field::of(cost.ns.value),
          Field::of(cost.ns.low),
          Field::of(cost.ns.high),
          cost.ns.value ? Field::of(1e9 / *cost.ns.value) : Field{},
          Field::of(comparison.ratio.value),
          Field::of(comparison.ratio.low),
          Field::of(comparison.ratio.high),
          {analysis.record->executables[executable].baseline},
          {std::string(name_of(comparison.verdict))},
          Field::of(static_cast<double>(cost.processes.size())),
          Field::of(cost.objects_per_call)};
}

Table fit_table(const Analysis& analysis) {
  const Record& record = *analysis.record;
  Table table = Table::with_headings(
      {"benchmark", "executable", "from_depth", "to_depth", "ns_per_level", "low", "high"});
  for (std::size_t benchmark = 0; benchmark < record.benchmarks.size(); ++benchmark) {
    for (std::size_t at = 0; at < record.executables.size(); ++at) {
      for (const Segment& segment : fit_scaling(analysis.benchmarks[benchmark], at)) {
        table.rows.push_back({{record.benchmarks[benchmark].name},
                              {record.executables[at].name},
                              Field::of(segment.from),
                              Field::of(segment.to),
                              Field::of(segment.ns_per_level),
                              Field::of(segment.low),
                              Field::of(segment.high)});
      }
    }
  }
  return table;
}

}  // namespace

Table cell_table(const Analysis& analysis) {
  Table table = Table::with_headings(
      {"benchmark", "depth", "executable", "status", "ns_per_call", "ns_low", "ns_high", "ips",
       "ratio", "ratio_low", "ratio_high", "baseline", "verdict", "processes", "objects_per_call"});
  const std::vector<std::string> events = event_names(*analysis.record);
  for (const std::string& event : events) table.columns.push_back({event + "_per_call"});
  table.columns.insert(table.columns.end(), {{"gc_share"}, {"processes_left_out"}, {"timing"}});
  const bool with_versus = has_versus(*analysis.record);
  if (with_versus) {
    table.columns.insert(table.columns.end(),
                         {{"versus"}, {"versus_ratio"}, {"versus_low"}, {"versus_high"}});
  }
  for_each_row(analysis, [&](const Benchmark& benchmark, const Row& row) {
    for (std::size_t at = 0; at < row.costs.size(); ++at) {
      const std::optional<Cost>& cost = row.costs[at];
      if (!cost) continue;
      std::vector<Field>& fields =
          table.rows.emplace_back(cell_fields(analysis, benchmark, row, at, *cost));
      for (const std::string& event : events)
        fields.push_back(Field::of(event_per_call(*cost->cell, event)));
      fields.insert(fields.end(), {Field::of(cost->gc_share),
                                   Field::of(static_cast<double>(cost->left_out.size())),
                                   {cost->cell->timed_once() ? "once" : "warm"}});
      if (!with_versus) continue;
      const Estimate ratio = row.versus.empty() ? Estimate{} : row.versus[at].ratio;
      fields.insert(fields.end(), {{benchmark.versus},
                                   Field::of(ratio.value),
                                   Field::of(ratio.low),
                                   Field::of(ratio.high)});
    }
  });
  return table;
}

std::string render_record(const Analysis& analysis) {
  boost::json::object file = record_to_json(*analysis.record);
  file["estimates"] = table_to_json(cell_table(analysis));
  file["fits"] = table_to_json(fit_table(analysis));
  return write_json(boost::json::value(std::move(file)));
}

}  // namespace supercall
