#include "results/diff/diff_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "results/table/fields.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

std::string with_commas(double value) {
  std::string digits = fmt::format("{:.0f}", std::abs(value));
  for (std::size_t at = digits.size(); at > 3;) digits.insert(at -= 3, ",");
  return value < 0 ? '-' + digits : digits;
}

std::string format_bytes(double bytes) {
  constexpr std::array kUnits{" B", " KiB", " MiB", " GiB"};
  std::size_t unit = 0;
  for (; std::abs(bytes) >= 1024 && unit + 1 < kUnits.size(); ++unit) bytes /= 1024;
  return (unit == 0 ? with_commas(bytes) : three_digits(bytes)) + kUnits.at(unit);
}

Field change_field(const CounterRow& row, std::size_t at, const CounterFilter& filter) {
  const std::optional<double>& from = row.values.front();
  const std::optional<double>& to = row.values[at];
  if (!from || !to) return {"n/a", Tone::doubtful};
  const std::optional<double> change = relative_change(from, to);
  const std::string text = change ? format_change(change) : "new";
  if (!filter.moved(*from, *to, row.unit)) return {text + "  "};
  return {text + (*to > *from ? " ▲" : " ▼")};
}

std::vector<Field> row_fields(const CounterSection& section, const Entrant& entrant,
                              const CounterRow& row, const CounterFilter& filter) {
  std::vector<Field> fields{{std::string(row.key.substr(section.family->prefix.size()))}};
  for (std::size_t at = 0; at < section.builds.size(); ++at) {
    fields.push_back({format_counter(row.values[at], row.unit)});
    if (section.family->id == kSendFamily) {
      const std::optional<double> share =
          share_of_sends(entrant.outcomes.at(section.builds[at]), row.key);
      fields.push_back({share ? fmt::format("{:.1f}%", *share * 100) : ""});
    }
    if (at > 0) fields.push_back(change_field(row, at, filter));
  }
  return fields;
}

// The benchmark heads the counters' names, and a section's first table has its title.
Table block_table(const Survey& survey, const CounterSection& section, const CounterBlock& block,
                  const CounterFilter& filter) {
  const CounterFamily& family = *section.family;
  Table table{.columns = {{block.entrant->label() + ':', true}}};
  if (&block == &section.blocks.front()) {
    table.title = family.title;
    if (!family.prefix.empty()) table.title += fmt::format(" ({}*)", family.prefix);
  }
  for (const std::size_t build : section.builds) {
    table.columns.push_back({survey.builds[build].name, false, build == section.builds.front()});
    if (family.id == kSendFamily) table.columns.push_back({"share", false, true});
    if (build != section.builds.front()) table.columns.push_back({"change", false, true});
  }
  for (const CounterRow& row : block.rows) {
    table.rows.push_back(row_fields(section, *block.entrant, row, filter));
  }
  if (block.cut > 0) table.notes.push_back(fmt::format("... and {} more", block.cut));
  return table;
}

std::vector<std::string> describe(const Survey& survey) {
  std::vector<std::string> lines;
  for (std::size_t at = 0; at < survey.builds.size(); ++at) {
    const Executable& build = survey.builds[at];
    const std::optional<std::size_t>& baseline = survey.baselines[at];
    lines.push_back(fmt::format("{} ({}): {}", build.name,
                                baseline ? "against " + survey.builds[*baseline].name : "baseline",
                                survey.records.empty() ? build.description : describe(build)));
  }
  return lines;
}

std::string filter_note(const Survey& survey, const CounterFilter& filter, bool any_moved) {
  return fmt::format("{} moved by more than {} and by more than {}.{}",
                     any_moved ? "The counters shown" : "No counter", with_commas(filter.minimum),
                     format_percent(filter.threshold),
                     survey.records.empty()
                         ? ""
                         : fmt::format(" Counts are for {} calls.", with_commas(kCountedCalls)));
}

Field percent_field(std::optional<double> fraction) {
  return fraction ? Field::of(*fraction * 100) : Field{};
}

std::vector<Field> long_row(const Survey& survey, const CounterSection& section,
                            const Entrant& entrant, const CounterRow& row, std::size_t at) {
  const bool alone = at == 0;
  const std::optional<double> from = alone ? std::nullopt : row.values.front();
  const auto share = [&](std::size_t side) {
    if (section.family->id != kSendFamily) return Field{};
    return percent_field(share_of_sends(entrant.outcomes.at(section.builds[side]), row.key));
  };
  return {{entrant.name},
          Field::of(entrant.depth),
          {std::string(section.family->name())},
          {std::string(row.key)},
          {survey.builds[section.builds[at]].name},
          Field::of(from),
          Field::of(row.values[at]),
          percent_field(relative_change(from, row.values[at])),
          {alone ? "" : survey.builds[section.builds.front()].name},
          alone ? Field{} : share(0),
          share(at),
          survey.records.empty() ? Field{} : Field::of(kCountedCalls)};
}

}  // namespace

std::string format_change(std::optional<double> change) {
  return change ? fmt::format("{:+.1f}%", (*change * 100) + 0.0) : "";
}

std::string format_counter(std::optional<double> value, CounterUnit unit) {
  if (!value) return "n/a";
  if (unit == CounterUnit::nanoseconds) return format_nanoseconds(*value);
  if (unit == CounterUnit::bytes) return format_bytes(*value);
  if (unit == CounterUnit::percent) return format_percent(*value / 100);
  return std::abs(*value) < 100 && *value != std::trunc(*value) ? three_digits(*value)
                                                                : with_commas(*value);
}

Document diff_document(const Survey& survey, const CounterFilter& filter) {
  Document document{describe(survey), timing_tables(survey), diff_notes(survey, filter)};
  std::ranges::move(memory_tables(survey), std::back_inserter(document.tables));
  const std::vector<CounterSection> sections = diff_counters(survey, filter);
  for (const CounterSection& section : sections) {
    for (const CounterBlock& block : section.blocks) {
      document.tables.push_back(block_table(survey, section, block, filter));
    }
  }
  const auto is_compared = [&](const Entrant& entrant) {
    return std::ranges::any_of(counter_groups(survey, entrant),
                               [](const auto& builds) { return builds.size() > 1; });
  };
  if (!sections.empty() || std::ranges::any_of(survey.entrants, is_compared)) {
    document.notes.insert(document.notes.begin(), filter_note(survey, filter, !sections.empty()));
  }
  return document;
}

Table counter_rows(const Survey& survey, const std::vector<CounterSection>& sections) {
  Table table = Table::with_headings({"benchmark", "depth", "section", "counter", "executable",
                                      "baseline", "value", "change_pct", "baseline_executable",
                                      "baseline_share_pct", "share_pct", "calls"});
  for (const CounterSection& section : sections) {
    for (const CounterBlock& block : section.blocks) {
      for (const CounterRow& row : block.rows) {
        for (std::size_t at = row.values.size() > 1 ? 1 : 0; at < row.values.size(); ++at) {
          table.rows.push_back(long_row(survey, section, *block.entrant, row, at));
        }
      }
    }
  }
  return table;
}

}  // namespace supercall
