#include "results/history/history_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "results/history/history_text.hpp"
#include "results/table/fields.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

constexpr std::size_t kBars = 30;

// The cost over time, as bars that each stand for one or more nights. Their range is at least 10%,
// so that noise looks flat.
std::string course_of(const Timeline& timeline) {
  constexpr std::array kHeights{"▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};
  std::vector<std::vector<double>> nights(std::min(kBars, timeline.entries.size()));
  for (std::size_t at = 0; at < timeline.entries.size(); ++at) {
    if (const std::optional<Observation>& cost = timeline.entries[at].figure->cost)
      nights[at * nights.size() / timeline.entries.size()].push_back(cost->value);
  }
  std::vector<double> levels;
  for (const std::vector<double>& bar : nights) {
    if (!bar.empty()) levels.push_back(median(bar));
  }
  if (levels.empty()) return "";
  const auto [least, most] = std::ranges::minmax(levels);
  const double range = std::max(most - least, 2 * kIndifference);
  std::string bars;
  for (const std::vector<double>& bar : nights) {
    bars += bar.empty() ? " "
                        : kHeights.at(static_cast<std::size_t>((median(bar) - least) / range *
                                                               (kHeights.size() - 0.5)));
  }
  return bars;
}

Field figure_field(const Figure& figure, bool as_ratio) {
  const std::optional<double>& value = as_ratio ? figure.ratio : figure.ns;
  if (value) return {as_ratio ? fmt::format("{:.3f}", *value) : three_digits(*value)};
  return {figure.status > Status::imprecise ? std::string(name_of(figure.status)) : "-"};
}

// One for each executable and reference.
std::vector<Table> cell_tables(const History& history) {
  std::map<const Timeline*, std::size_t> changes;
  for (const Change& change : history.changes) ++changes[change.timeline];
  std::map<std::pair<std::size_t, std::string>, Table> tables;
  for (const Timeline& timeline : history.timelines) {
    if (timeline.fixed) continue;
    const Executable* reference = timeline.entries.back().reference();
    const bool as_ratio = reference != nullptr;
    Table& table = tables[{timeline.track, as_ratio ? reference->name : ""}];
    if (table.rows.empty()) {
      table.title = timeline.executable().name +
                    (as_ratio ? ": speed over " + reference->name + "'s" : ": unpaired ns a call");
      table.columns = {
          {"cell", true},          {"nights"}, {"first"}, {"last"}, {"ns/call"}, {"changes"},
          {"cost over time", true}};
      for (Column& column : table.columns) column.attached = true;
    }
    const Figure& newest = *timeline.entries.back().figure;
    table.rows.push_back({{place_name(timeline.benchmark, timeline.depth)},
                          {std::to_string(timeline.entries.size())},
                          figure_field(*timeline.entries.front().figure, as_ratio),
                          figure_field(newest, as_ratio),
                          figure_field(newest, false),
                          {changes.contains(&timeline) ? std::to_string(changes[&timeline]) : ""},
                          {course_of(timeline)}});
  }
  std::vector<Table> all;
  all.reserve(tables.size());
  for (auto& [key, table] : tables) all.push_back(std::move(table));
  return all;
}

Table change_table(const std::vector<Change>& changes, std::string title) {
  Table table{std::move(title),
              {{"date", true},
               {"revisions", true},
               {"executable", true},
               {"cell", true},
               {"cost"},
               {"", true}}};
  for (Column& column : table.columns) column.attached = true;
  for (const Change& change : changes) {
    const Tone tone = change.factor() > 1 ? Tone::bad : Tone::good;
    const std::string_view word = change.factor() > 1 ? "slower" : "faster";
    table.rows.push_back({{change.after->night->date()},
                          {revisions_of(change)},
                          {change.after->executable().name},
                          {place_name(change.timeline->benchmark, change.timeline->depth)},
                          {fmt::format("{} [{}, {}]", percent_change(change.factor()),
                                       percent_change(change.cost.low.value_or(0)),
                                       percent_change(change.cost.high.value_or(0))),
                           tone},
                          {std::string(change.of_instructions ? "instructions" : word), tone}});
  }
  return table;
}

}  // namespace

Document history_document(const History& history, const Terminal& terminal) {
  Document document{.tables = cell_tables(history),
                    .notes = history_notes(history),
                    .conclusion = conclude(history, terminal)};
  for (const Executable& it : history.nights.back().executables) {
    if (!it.description.empty())
      document.preamble.push_back(
          fmt::format("{} on {}: {}", it.name, history.nights.back().date(), describe(it)));
  }
  if (!history.blips.empty())
    document.tables.push_back(change_table(history.blips, "for one night only"));
  if (!history.changes.empty()) document.tables.push_back(change_table(history.changes, "changes"));
  drop_repeated_notes(document);
  return document;
}

Table history_rows(const History& history, const Timeline& timeline) {
  Table table = Table::with_headings({"benchmark", "depth", "executable", "date", "revision",
                                      "ns_per_call", "ratio", "change_pct", "baseline", "status",
                                      "instructions", "instructions_change_pct", "started"});
  std::map<std::pair<const Entry*, bool>, double> percents;
  for (const Change& change : history.changes) {
    if (change.timeline == &timeline)
      percents[{change.after, change.of_instructions}] = 100 * (change.factor() - 1);
  }
  table.rows.reserve(timeline.entries.size());
  for (const Entry& entry : timeline.entries) {
    const auto percent = [&](bool of_instructions) {
      const auto found = percents.find({&entry, of_instructions});
      return found == percents.end() ? Field{} : Field::of(found->second);
    };
    const Executable* reference = entry.reference();
    table.rows.push_back({{timeline.benchmark},
                          Field::of(timeline.depth),
                          {entry.executable().name},
                          {entry.night->date()},
                          {revision_of(entry.executable())},
                          Field::of(entry.figure->ns),
                          Field::of(entry.figure->ratio),
                          percent(!percents.contains({&entry, false})),
                          {reference == nullptr ? "" : reference->name},
                          {std::string(name_of(entry.figure->status))},
                          Field::of(entry.figure->instructions),
                          percent(true),
                          {entry.night->started}});
  }
  return table;
}

}  // namespace supercall
