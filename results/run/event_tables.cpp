#include "results/run/event_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "results/profile/event_counts.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

// One event over another. A name that starts with a dash is the end of any cache's event.
struct Rate {
  std::string_view part;
  std::string_view whole;
  std::string_view heading;
};

constexpr std::string_view kIpc = "IPC";

constexpr std::array kRates{
    Rate{"instructions", "cycles", kIpc},
    Rate{"instructions", "cpu-cycles", kIpc},
    Rate{"branch-misses", "branches", "branch-miss-rate"},
    Rate{"branch-misses", "branch-instructions", "branch-miss-rate"},
    Rate{"cache-misses", "cache-references", "cache-miss-rate"},
    Rate{"-load-misses", "-loads", "-load-miss-rate"},
    Rate{"-store-misses", "-stores", "-store-miss-rate"},
    Rate{"-prefetch-misses", "-prefetches", "-prefetch-miss-rate"},
};

// `event` with `other` in place of `name`, keeping its unit and modifiers; empty if it is another.
std::string renamed(std::string event, std::string_view name, std::string_view other) {
  const std::size_t at = event.find(name);
  if (at == std::string::npos) return "";
  const std::size_t end = at + name.size();
  const bool starts = at == 0 || name.starts_with('-') || event[at - 1] == '/';
  const bool ends = end == event.size() || event[end] == ':' || event[end] == '/';
  return starts && ends ? event.replace(at, name.size(), other) : "";
}

const EventCount* find_event(const Cell* cell, const std::string& event) {
  if (cell == nullptr) return nullptr;
  const auto found = std::ranges::find(cell->events, event, &EventCount::event);
  return found == cell->events.end() ? nullptr : &*found;
}

void add_names(std::vector<std::string>& names, const Cell& cell) {
  for (const EventCount& count : cell.events) add_note(names, count.event);
}

Field marked(const std::string& text, bool multiplexed) {
  return multiplexed ? Field{text + '*', Tone::doubtful} : Field{text};
}

Field count_field(const EventCount* count, std::vector<std::string>& notes) {
  if (count == nullptr) return {"-"};
  if (!count->per_call) {
    const std::size_t colon = count->problem.find(':');
    if (colon != std::string::npos) add_note(notes, count->event + " is " + count->problem + '.');
    return {count->problem.substr(0, colon), Tone::doubtful};
  }
  if (count->multiplexed) {
    add_note(notes,
             "* multiplexed: counted for part of the time and scaled up; ask for fewer events.");
  }
  const double value = *count->per_call;
  if (is_clock(count->event)) return marked(format_nanoseconds(value), count->multiplexed);
  return marked(value == 0 ? "0" : three_digits(value), count->multiplexed);
}

Field rate_field(const Rate& rate, const EventCount* part, const EventCount* whole) {
  if (part == nullptr || whole == nullptr) return {"-"};
  const double divisor = whole->per_call.value_or(0);
  if (!part->per_call || divisor <= 0) return {"-"};
  const double ratio = *part->per_call / divisor;
  return marked(rate.heading == kIpc ? three_digits(ratio) : fmt::format("{:.2f}%", 100 * ratio),
                part->multiplexed || whole->multiplexed);
}

// `cells` has one for each row, or nullptr.
void add_rate(Table& table, const std::vector<const Cell*>& cells, const std::string& event,
              const Rate& rate) {
  const std::string whole = renamed(event, rate.part, rate.whole);
  std::vector<Field> fields;
  fields.reserve(cells.size());
  for (const Cell* cell : cells) {
    fields.push_back(rate_field(rate, find_event(cell, event), find_event(cell, whole)));
  }
  if (std::ranges::all_of(fields, [](const Field& field) { return field.text == "-"; })) return;
  table.columns.push_back({renamed(event, rate.part, rate.heading)});
  for (std::size_t row = 0; row < cells.size(); ++row) table.rows[row].push_back(fields[row]);
}

}  // namespace

std::vector<Table> event_tables(const Analysis& analysis, const Section& section) {
  std::vector<Table> tables;
  for (std::size_t at = 0; at < analysis.record->executables.size(); ++at) {
    std::vector<const Cell*> cells;
    std::vector<std::string> events;
    for (const LabelledRow& labelled : section.rows) {
      const std::optional<Cost>& cost = labelled.row->costs[at];
      cells.push_back(cost ? cost->cell : nullptr);
      if (cost) add_names(events, *cost->cell);
    }
    if (events.empty()) continue;
    Table& table = tables.emplace_back(
        section.table(analysis.record->executables[at].name + ": perf events per call"));
    for (const std::string& event : events) {
      table.columns.push_back({event});
      for (std::size_t row = 0; row < cells.size(); ++row) {
        table.rows[row].push_back(count_field(find_event(cells[row], event), table.notes));
      }
    }
    for (const std::string& event : events) {
      for (const Rate& rate : kRates) add_rate(table, cells, event, rate);
    }
  }
  return tables;
}

std::vector<std::string> event_names(const Record& record) {
  std::vector<std::string> names;
  for (const Benchmark& benchmark : record.benchmarks) {
    for (const Cell& cell : benchmark.cells) add_names(names, cell);
  }
  return names;
}

std::optional<double> event_per_call(const Cell& cell, const std::string& event) {
  const EventCount* count = find_event(&cell, event);
  return count != nullptr ? count->per_call : std::nullopt;
}

}  // namespace supercall
