#include "results/run/run_charts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/table/fields.hpp"
#include "results/table/marks.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

Point cost_point(const std::optional<Cost>& cost) {
  if (!cost) return {.text = "not run"};
  Point point{cost->ns, cost->status == Status::not_compiled, std::string(name_of(cost->status))};
  if (position_of(point)) {
    point.text = fmt::format("{} ns{}", format_interval(cost->ns),
                             cost->status == Status::ok ? "" : ", " + point.text);
  }
  return point;
}

Point ratio_point(const Comparison& comparison) {
  Point point{.estimate = comparison.ratio, .text = "no ratio"};
  if (position_of(point)) point.text = format_interval(comparison.ratio);
  if (comparison.verdict != Verdict::none) {
    point.text += fmt::format(", {}", name_of(comparison.verdict));
  }
  return point;
}

Series series_of(const Section& section, std::string name, std::size_t style, auto point_of) {
  Series series{std::move(name), style};
  for (const LabelledRow& row : section.rows) series.points.push_back(point_of(*row.row));
  return series;
}

bool is_blank(const Series& series) {
  return std::ranges::none_of(series.points,
                              [](const Point& point) { return position_of(point).has_value(); });
}

Chart empty_chart(const Section& section, std::string title, bool ratios) {
  Chart chart{std::move(title), ratios};
  for (const LabelledRow& row : section.rows) {
    chart.labels.push_back((has_one_depth(section) ? "depth " : "") + row.label);
    if (section.shape && !has_one_depth(section))
      chart.places.push_back(row.row->depth.value_or(0));
  }
  return chart;
}

// The sizes of these differ so much that on one chart a patch's 3% would vanish beside a JIT's 9x.
std::vector<Chart> ratio_charts(const Analysis& analysis, const Section& section) {
  const Record& record = *analysis.record;
  Chart within = empty_chart(section, "Speed ratio: above 1 is faster", true);
  Chart between = within;
  Chart native = empty_chart(section, "Native C++ calls against each", true);
  for (std::size_t at = 0; at < analysis.pairings().size(); ++at) {
    const Pairing& pairing = analysis.pairings()[at];
    const Executable& subject = record.executables[pairing.subject];
    const bool is_native = subject.mode == kNative;
    Chart& rubies = pairing.within_build ? within : between;
    Chart& chart = is_native ? native : rubies;
    Series series = series_of(section, pairing_name(record, pairing),
                              is_native ? pairing.baseline : pairing.subject,
                              [&](const Row& row) { return ratio_point(row.comparisons[at]); });
    series.dashed = std::ranges::count(chart.series, series.style, &Series::style) > 0;
    if (!is_blank(series)) chart.series.push_back(std::move(series));
  }
  if (!within.series.empty() && !between.series.empty()) {
    between.title = "Between builds: above 1 is faster";
    within.title = "Within a build: above 1 is faster";
  }
  return {std::move(between), std::move(within), std::move(native)};
}

Chart versus_chart(const Analysis& analysis, const Section& section) {
  std::vector<std::string> rivals;
  for (const LabelledRow& row : section.rows) add_note(rivals, row.versus);
  std::erase(rivals, "");
  Chart chart =
      empty_chart(section, fmt::format("Against {}: above 1 is faster", listed(rivals, 2)), true);
  for (std::size_t at = 0; at < analysis.record->executables.size(); ++at) {
    chart.series.push_back(
        series_of(section, analysis.record->executables[at].name, at, [&](const Row& row) {
          return ratio_point(row.versus.empty() ? Comparison{} : row.versus[at]);
        }));
  }
  return chart;
}

}  // namespace

bool has_one_depth(const Section& section) { return section.shape && section.rows.size() == 1; }

std::vector<Chart> section_charts(const Analysis& analysis, const Section& section) {
  Chart costs = empty_chart(section, "Cost per call: lower is faster", false);
  for (std::size_t at = 0; at < analysis.record->executables.size(); ++at) {
    costs.series.push_back(series_of(section, analysis.record->executables[at].name, at,
                                     [&](const Row& row) { return cost_point(row.costs[at]); }));
  }
  std::vector<Chart> charts = ratio_charts(analysis, section);
  charts.insert(charts.begin(), std::move(costs));
  charts.push_back(versus_chart(analysis, section));
  std::erase_if(charts, [](const Chart& it) { return std::ranges::all_of(it.series, is_blank); });
  for (Chart& chart : charts) chart.lanes = analysis.record->executables.size();
  return charts;
}

Section overview(const Analysis& analysis, const std::vector<Section>& sections) {
  Section all{.key = {"shape", true}};
  for (const Section& section : sections) {
    if (!section.shape) continue;
    all.rows.push_back(section.rows.back());
    all.rows.back().label = analysis.record->benchmarks[*section.shape].name;
  }
  if (all.rows.size() < 2) return {};
  const auto depth_of = [](const LabelledRow& row) { return row.row->depth.value_or(0); };
  const int depth = depth_of(all.rows.front());
  if (std::ranges::count(all.rows, depth, depth_of) == std::ssize(all.rows)) {
    all.title = fmt::format("Each shape at depth {}", depth);
  } else {
    all.title = "Each shape at its deepest depth";
    for (LabelledRow& row : all.rows) row.label += fmt::format(" at {}", depth_of(row));
  }
  return all;
}

}  // namespace supercall
