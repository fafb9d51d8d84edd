#include "results/run/versus.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "results/table/fields.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

constexpr std::size_t kNamed = 3;

bool is_compared(const Row& row, std::size_t executable) {
  return !row.versus.empty() && row.versus[executable].verdict != Verdict::none;
}

// A change is claimed for the whole benchmark only if every depth has it.
std::string verdict_over(const std::set<Verdict>& verdicts) {
  const bool slower = verdicts.contains(Verdict::slower);
  const bool faster = verdicts.contains(Verdict::faster);
  if (verdicts.size() == 1) return std::string(name_of(*verdicts.begin()));
  if (slower && faster) return "slower or faster by depth";
  if (!slower && !faster) return std::string(name_of(Verdict::inconclusive));
  return fmt::format("{} at some depths", slower ? "slower" : "faster");
}

std::vector<std::string> unlike_timings(const Record& record) {
  std::map<std::string_view, bool> once;
  for (const Benchmark& it : record.benchmarks)
    once[it.name] = std::ranges::any_of(it.cells, &Cell::timed_once);
  std::vector<std::string> doubts;
  for (const Benchmark& it : record.benchmarks) {
    if (it.versus.empty() || once[it.name] == once[it.versus]) continue;
    doubts.push_back(fmt::format(
        "{} against {} sets a first call beside a warm one: only {} includes its warm-up.", it.name,
        it.versus, once[it.name] ? it.name : it.versus));
  }
  return doubts;
}

}  // namespace

bool has_versus(const Record& record) {
  return std::ranges::any_of(record.benchmarks,
                             [](const Benchmark& it) { return !it.versus.empty(); });
}

std::string versus_title(const std::string& rival) { return "speed over that of " + rival; }

std::vector<Table> versus_tables(const Record& record, const Section& section) {
  std::vector<std::string> rivals;
  for (const LabelledRow& row : section.rows) {
    if (!row.row->versus.empty()) add_note(rivals, row.versus);
  }
  std::vector<Table> tables;
  for (const std::string& rival : rivals) {
    Section part = section;
    std::erase_if(part.rows, [&](const LabelledRow& it) {
      return it.versus != rival || it.row->versus.empty();
    });
    Table& table = tables.emplace_back(part.table(versus_title(rival)));
    for (std::size_t executable = 0; executable < record.executables.size(); ++executable) {
      table.columns.insert(table.columns.end(), {{record.executables[executable].name},
                                                 {.left = true, .attached = true}});
      for (std::size_t at = 0; at < part.rows.size(); ++at) {
        const Comparison& comparison = part.rows[at].row->versus[executable];
        table.rows[at].insert(table.rows[at].end(),
                              {ratio_field(comparison), verdict_field(comparison)});
      }
    }
  }
  return tables;
}

std::vector<std::string> versus_doubts(const Analysis& analysis) {
  std::map<std::string, std::vector<std::string>> unpaired;
  for_each_row(analysis, [&](const Benchmark& benchmark, const Row& row) {
    if (!std::ranges::all_of(row.versus, &Comparison::paired))
      add_note(unpaired[benchmark.versus], benchmark.name);
  });
  std::vector<std::string> doubts = unlike_timings(*analysis.record);
  for (const auto& [rival, names] : unpaired) {
    doubts.push_back(fmt::format(
        "{} did not take turns with {}, so the machine's drift is in those ratios. A run with "
        "--versus is surer.",
        listed(names, kNamed), rival));
  }
  return doubts;
}

VersusLines::Outcome VersusLines::outcome_of(const std::vector<Row>& rows, std::size_t executable) {
  std::vector<const Row*> compared;
  for (const Row& row : rows) {
    if (is_compared(row, executable)) compared.push_back(&row);
  }
  if (compared.size() > 1 && compared.front()->depth == 0) compared.erase(compared.begin());
  if (compared.empty()) return {.verdict = "not compared", .tone = Tone::doubtful};
  Outcome outcome;
  std::set<Verdict> verdicts;
  for (const Row* row : compared) {
    const auto& [value, low, high] = row->versus[executable].ratio;
    verdicts.insert(row->versus[executable].verdict);
    outcome.size =
        std::max(outcome.size, std::abs(std::log(value.value_or(low.value_or(high.value_or(1))))));
  }
  outcome.verdict = verdict_over(verdicts);
  outcome.tone = verdicts.size() == 1 ? tone_of(*verdicts.begin()) : Tone::doubtful;
  const auto figure = [&](const Row& row) {
    const Comparison& comparison = row.versus[executable];
    std::string text = format_interval(comparison.ratio);
    if (row.depth) return fmt::format("{} at depth {}", text, *row.depth);
    if (comparison.ratio.value &&
        (comparison.verdict == Verdict::slower || comparison.verdict == Verdict::faster))
      text += ", " + time_change(*comparison.ratio.value);
    return text;
  };
  outcome.figures = figure(*compared.front());
  if (compared.size() > 1) outcome.figures += ", " + figure(*compared.back());
  return outcome;
}

VersusLines::VersusLines(const Analysis& analysis) {
  const Record& record = *analysis.record;
  for (std::size_t at = 0; at < record.benchmarks.size(); ++at) {
    if (record.benchmarks[at].versus.empty()) continue;
    for (std::size_t executable = 0; executable < record.executables.size(); ++executable) {
      if (!analysis.benchmarks[at].front().costs[executable]) continue;
      Outcome& outcome = outcomes_.emplace_back(outcome_of(analysis.benchmarks[at], executable));
      outcome.benchmark = &record.benchmarks[at];
      outcome.executable = record.executables[executable].name;
    }
  }
}

std::string VersusLines::headline() const {
  std::vector<std::string> subjects;
  std::vector<std::string> rivals;
  std::map<std::string, std::vector<std::string>, std::greater<>> by_verdict;
  for (const Outcome& it : outcomes_) {
    if (subjects.empty() || subjects.back() != it.benchmark->name)
      subjects.push_back(it.benchmark->name);
    add_note(rivals, it.benchmark->versus);
    by_verdict[it.verdict].push_back(it.executable);
  }
  std::vector<std::string> parts;
  parts.reserve(by_verdict.size());
  for (const auto& [verdict, executables] : by_verdict) {
    parts.push_back(subjects.size() == 1
                        ? fmt::format("{} on {}", verdict, listed(executables, kNamed))
                        : fmt::format("{} in {}", verdict, executables.size()));
  }
  if (parts.empty()) return "";
  if (subjects.size() > 1) parts.front() += fmt::format(" of {} comparisons", outcomes_.size());
  return fmt::format("{} against {}: {}", listed(subjects, kNamed), listed(rivals, kNamed),
                     fmt::join(parts, subjects.size() == 1 ? "; " : ", "));
}

std::vector<Field> VersusLines::lines(std::size_t room) const {
  std::vector<const Outcome*> shown;
  for (const Outcome& it : outcomes_) {
    if (!it.figures.empty()) shown.push_back(&it);
  }
  const std::size_t rest = shown.size() - std::min(room, shown.size());
  std::ranges::sort(shown, {}, [](const Outcome* it) { return std::pair(-it->size, it); });
  shown.resize(shown.size() - rest);
  std::ranges::sort(shown);
  std::vector<Field> lines;
  lines.reserve(shown.size() + 1);
  for (const Outcome* it : shown) {
    lines.push_back({fmt::format("{}: {} against {}, on {}: {}", it->verdict, it->benchmark->name,
                                 it->benchmark->versus, it->executable, it->figures),
                     it->tone});
  }
  if (rest > 0)
    lines.push_back({fmt::format("The tables have {} nearer to 1.", counted(rest, "ratio"))});
  return lines;
}

}  // namespace supercall
