#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <ranges>
#include <utility>

#include "results/history/history_tables.hpp"
#include "results/history/history_text.hpp"
#include "results/table/fields.hpp"
#include "results/table/page.hpp"
#include "results/table/sheet.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

constexpr std::string_view kTitle = "supercall: history";

Chart chart_of(const Timeline& timeline, const std::vector<const Change*>& changes) {
  const Executable* reference = timeline.entries.back().reference();
  Chart chart{.title = place_name(timeline.benchmark, timeline.depth),
              .ratios = reference != nullptr,
              .over_time = true};
  Series& series = chart.series.emplace_back(
      Series{timeline.executable().name + (chart.ratios ? " vs " + reference->name : ", unpaired"),
             timeline.track});
  for (const Entry& entry : timeline.entries) {
    const Figure& figure = *entry.figure;
    chart.places.push_back(entry.night->day);
    chart.labels.push_back(
        fmt::format("{}, {}", entry.night->date(), revision_of(entry.executable())));
    Point point{.estimate = {chart.ratios ? figure.ratio : figure.ns},
                .text = std::string(name_of(figure.status))};
    if (point.estimate.value && figure.ns) {
      point.text = format_nanoseconds(*figure.ns) +
                   (figure.ratio ? fmt::format(", {:.3f} times as fast", *figure.ratio) : "");
    }
    series.points.push_back(std::move(point));
  }
  for (const Change* change : changes) {
    chart.events.emplace_back(
        change->after->night->day,
        percent_change(change->factor()) + (change->of_instructions ? " instructions" : " time"));
  }
  for (const auto& [entry, cause] : timeline.breaks)
    chart.events.emplace_back(timeline.entries[entry].night->day, cause);
  return chart;
}

// Calls `visit(heading, charts)` for a few charts at a time, as each holds every night.
void for_each_batch(const History& history, auto visit) {
  constexpr std::size_t kBatch = 6;
  std::map<const Timeline*, std::vector<const Change*>> changes;
  for (const Change& change : history.changes) changes[change.timeline].push_back(&change);
  for (const bool changed : {true, false}) {
    std::string heading = changed ? "Cells that changed" : "Cells with no change found";
    std::vector<Chart> charts;
    for (const Timeline& timeline : history.timelines) {
      if (!timeline.fixed && changes[&timeline].empty() != changed)
        charts.push_back(chart_of(timeline, changes[&timeline]));
      if (charts.size() == kBatch) visit(std::exchange(heading, {}), std::exchange(charts, {}));
    }
    if (!charts.empty()) visit(heading, charts);
  }
}

}  // namespace

std::string render_svg(const History& history) {
  Sheet sheet(2);
  const Conclusion conclusion = conclude(history, {});
  sheet.add_title(conclusion.headline);
  for (const Field& line : conclusion.lines) sheet.add_note(line.text);
  for_each_batch(history, [&](const std::string& heading, const std::vector<Chart>& charts) {
    if (!heading.empty()) sheet.add_title(heading);
    sheet.add_charts(charts);
  });
  return sheet.file(kTitle);
}

std::string render_html(const History& history) {
  const Document document = history_document(history);
  std::string body = "<header>\n" + element("h1", kTitle) +
                     conclusion_element(document.conclusion) + list_element(document.preamble) +
                     list_element(document.notes) + "</header>\n<div class=\"tables\">\n";
  for (const Table& table : std::views::reverse(document.tables)) body += table_element(table);
  body += "</div>\n";
  for_each_batch(history, [&](const std::string& heading, const std::vector<Chart>& charts) {
    body += element("h2", heading) + charts_element(charts);
  });
  return whole_page(std::string(kTitle), body);
}

}  // namespace supercall
