#include "results/history/history_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "results/table/fields.hpp"
#include "results/text/text.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

constexpr std::size_t kNamed = 3;

std::string cell_name(const Timeline& it) { return place_name(it.benchmark, it.depth); }

// Then a change in the ratio can come from either side.
bool is_against_own_build(const Entry& entry) {
  return entry.reference() != nullptr && entry.reference()->build == entry.executable().build;
}

std::string amount(double factor, bool of_instructions, const Entry& entry) {
  if (of_instructions) return percent_change(factor) + " instructions";
  return time_change(1 / factor) +
         (is_against_own_build(entry) ? " relative to " + entry.reference()->name : "");
}

// One for each night, executable, measure and direction.
std::vector<Field> change_lines(const History& history) {
  std::vector<std::vector<const Change*>> groups;
  std::map<std::tuple<const Night*, std::size_t, bool, bool>, std::size_t> places;
  for (const Change& it : history.changes) {
    const auto [place, is_new] = places.try_emplace(
        {it.after->night, it.timeline->track, it.of_instructions, it.factor() > 1}, groups.size());
    if (is_new) groups.emplace_back();
    groups[place->second].push_back(&it);
  }
  std::vector<Field> lines;
  for (const std::vector<const Change*>& group : groups) {
    const Change& largest = *group.front();
    const bool slower = largest.factor() > 1;
    lines.push_back(
        {fmt::format(
             "{}, {}, {}: {} takes {}{}{}", largest.after->night->date(),
             largest.after->executable().name, revisions_of(largest), cell_name(*largest.timeline),
             amount(largest.factor(), largest.of_instructions, *largest.after),
             group.size() > 1
                 ? fmt::format("; {} more got {}", group.size() - 1, slower ? "slower" : "faster")
                 : "",
             largest.newest_only ? " (one record so far)" : ""),
         slower ? Tone::bad : Tone::good});
  }
  return lines;
}

// What weakens every verdict on an executable.
std::vector<std::string> doubts(const History& history) {
  std::vector<std::string> unpaired;
  std::vector<std::string> relative;
  std::vector<std::string> notes;
  for (const Timeline& timeline : history.timelines) {
    if (timeline.fixed) continue;
    if (std::ranges::any_of(timeline.entries,
                            [](const Entry& it) { return it.figure->cost && !it.figure->paired; }))
      add_note(unpaired, timeline.executable().name);
    if (is_against_own_build(timeline.entries.back()))
      add_note(relative, timeline.executable().name);
    if (timeline.breaks.size() > 1 && 2 * timeline.settings > timeline.entries.size()) {
      add_note(notes, fmt::format("Most nights have {}, so few can be compared. If the fixed build "
                                  "is not the first, name it with --baseline.",
                                  timeline.breaks.back().cause));
    }
  }
  if (!relative.empty()) {
    notes.push_back(fmt::format(
        "With no fixed build, a change in the interpreter shows as the opposite change in {}.",
        listed(relative, kNamed)));
  }
  if (!unpaired.empty()) {
    notes.push_back(
        fmt::format("{} {} only unpaired times, which also change with the machine. Measure a "
                    "fixed build in the same run.",
                    listed(unpaired, kNamed), unpaired.size() == 1 ? "has" : "have"));
  }
  return notes;
}

// The newest first.
std::vector<std::string> break_notes(const History& history) {
  std::map<std::pair<const Night*, std::string>, std::vector<std::string>, std::greater<>> causes;
  for (const Timeline& timeline : history.timelines) {
    if (timeline.fixed) continue;
    for (const auto& [entry, cause] : timeline.breaks)
      add_note(causes[{timeline.entries[entry].night, cause}], timeline.benchmark);
  }
  std::vector<std::string> notes;
  notes.reserve(causes.size());
  for (const auto& [key, benchmarks] : causes) {
    notes.push_back(fmt::format("{}: {} for {}, which is not compared with the nights before.",
                                key.first->date(), key.second, listed(benchmarks, kNamed)));
  }
  return notes;
}

}  // namespace

std::string percent_change(double factor) { return fmt::format("{:+.1f}%", 100 * (factor - 1)); }

std::string revisions_of(const Change& change) {
  const Executable& before = change.before->executable();
  const Executable& after = change.after->executable();
  if (revision_of(before) != revision_of(after))
    return revision_of(before) + ".." + revision_of(after);
  return revision_of(after) +
         (before.identity == after.identity ? " on both nights" : " built again");
}

std::string gate_answer(const History& history) {
  const std::string limit = format_percent(history.fail_if_slower.value_or(0));
  const std::string newest = history.nights.back().file;
  if (history.gate == Gate::exempt)
    return fmt::format("gate: no answer: no earlier record can be compared with {}", newest);
  const auto name_of_cell = [](const GatedCell& it) {
    return cell_name(*it.timeline) + ", " + it.timeline->executable().name;
  };
  if (history.gate == Gate::clear) {
    const auto unjudged =
        static_cast<std::size_t>(std::ranges::count(history.gated, Gate::exempt, &GatedCell::gate));
    return fmt::format(
        "gate: passed: no cell of {} is more than {} slower than the nights before{}", newest,
        limit,
        unjudged == 0 ? ""
                      : fmt::format("; {} could not be compared, such as {}",
                                    counted(unjudged, "cell"), name_of_cell(history.gated.back())));
  }
  const GatedCell& worst = history.gated.front();
  const std::string cell = name_of_cell(worst);
  std::set<const Timeline*> cells;
  for (const GatedCell& it : history.gated) {
    if (it.gate == history.gate) cells.insert(it.timeline);
  }
  const std::string count = counted(cells.size(), "cell");
  if (history.gate == Gate::unmeasured)
    return fmt::format("gate: no answer: {} of {} failed or was not compiled, such as {}", count,
                       newest, cell);
  return fmt::format("gate: {}: {} of {} more than {} slower{}; {}: {}",
                     history.gate == Gate::slower ? "failed" : "no answer", count, newest, limit,
                     history.gate == Gate::slower ? "" : ", but not surely", cell,
                     amount(worst.factor, worst.of_instructions, worst.timeline->entries.back()));
}

Conclusion conclude(const History& history, const Terminal& terminal) {
  std::set<const Night*> nights;
  for (const Change& change : history.changes) nights.insert(change.after->night);
  const std::string headline = fmt::format(
      "Conclusion: {} in {} from {} to {}",
      nights.empty() ? "no change found" : "changes on " + counted(nights.size(), "night"),
      counted(history.nights.size(), "record"), history.nights.front().date(),
      history.nights.back().date());
  const std::vector<Field> changes = change_lines(history);
  std::vector<std::string> remarks = doubts(history);
  if (const std::vector<std::string> breaks = break_notes(history); !breaks.empty())
    remarks.push_back(breaks.front());
  for (std::size_t shown = std::min(changes.size(), kConclusionLines);; --shown) {
    Conclusion conclusion{headline};
    std::vector<Field>& lines = conclusion.lines;
    if (history.fail_if_slower)
      lines.push_back({gate_answer(history), history.gate == Gate::clear ? Tone::good : Tone::bad});
    lines.insert(lines.end(), changes.begin(),
                 changes.begin() + static_cast<std::ptrdiff_t>(shown));
    if (shown < changes.size()) lines.push_back({"The table of changes has the earlier ones."});
    for (const std::string& remark : remarks) lines.push_back({remark, Tone::doubtful});
    if (shown == 0 || fits(conclusion, terminal)) return conclusion;
  }
}

std::vector<std::string> history_notes(const History& history) {
  std::vector<std::string> notes = history.skipped;
  std::ranges::move(break_notes(history), std::back_inserter(notes));
  std::ranges::move(doubts(history), std::back_inserter(notes));
  return notes;
}

}  // namespace supercall
