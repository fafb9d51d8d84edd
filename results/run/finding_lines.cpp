#include "results/run/finding_lines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "results/run/run_tables.hpp"
#include "results/run/summary.hpp"
#include "results/table/fields.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

constexpr std::size_t kNamed = 4;

// Where depths differ by much, the mean alone would mislead.
std::string range_of(const Finding& finding) {
  std::vector<double> values;
  for (const Row* row : finding.rows) {
    if (const auto& value = row->comparisons[finding.pairing].ratio.value) values.push_back(*value);
  }
  if (values.empty()) return "";
  const auto [least, most] = std::ranges::minmax(values);
  return most > least * (1 + 2 * kIndifference) ? fmt::format(" ({:.2f} to {:.2f})", least, most)
                                                : "";
}

// A JIT's line shows both ends, so a benchmark needs only one: its loss, or else its gain.
void keep_one_each(std::vector<Finding>& findings) {
  std::vector<Finding> kept;
  for (Finding& it : findings) {
    if (it.reach == Reach::rest) it.reach = Reach::some;
    if (kept.empty() || kept.back().benchmark != it.benchmark || !kept.back().obstacle.empty()) {
      kept.push_back(std::move(it));
    } else if (it.verdict == Verdict::slower) {
      kept.back() = std::move(it);
    }
  }
  findings = std::move(kept);
}

}  // namespace

std::string shallow_and_deep(const std::vector<Row>& rows, std::size_t pairing) {
  const auto at = [&](const Row& row) {
    const std::string ratio = format_interval(row.comparisons[pairing].ratio);
    return row.depth ? fmt::format("{} at depth {}", ratio, *row.depth) : ratio;
  };
  const Row& shallow = shallow_row(rows);
  return at(shallow) + (&shallow == &rows.back() ? "" : ", " + at(rows.back()));
}

FindingLines::FindingLines(const Analysis& analysis) : analysis_(&analysis) {
  for (std::size_t at = 0; at < analysis.pairings().size(); ++at) {
    if (!analysis.pairings()[at].gated) continue;
    std::vector<Finding> found = findings_of(analysis, at);
    if (is_against_interpreter(*analysis.record, analysis.pairings()[at])) keep_one_each(found);
    if (!found.empty()) pairings_.push_back(at);
    std::ranges::move(found, std::back_inserter(findings_));
  }
}

FindingLines::Findings FindingLines::with(Verdict verdict) const {
  Findings found;
  for (const Finding& finding : findings_) {
    // The rest of a benchmark that changed at some depth is no sign that it did not change.
    const bool remainder = verdict == Verdict::no_difference && finding.reach == Reach::rest;
    if (finding.verdict == verdict && !remainder) found.push_back(&finding);
  }
  if (verdict == Verdict::slower || verdict == Verdict::faster)
    std::ranges::sort(found, {}, [](const Finding* it) { return std::pair(-it->size(), it); });
  if (verdict == Verdict::inconclusive) {
    std::ranges::sort(found, {},
                      [](const Finding* it) { return std::pair(it->suspect == nullptr, it); });
  }
  return found;
}

std::string FindingLines::name_of_pairing(std::size_t pairing) const {
  return pairings_.size() == 1
             ? ""
             : ", " + pairing_name(*analysis_->record, analysis_->pairings()[pairing]);
}

std::string FindingLines::on_subject(std::size_t pairing) const {
  return pairings_.size() == 1
             ? ""
             : " on " + analysis_->record->executables[analysis_->pairings()[pairing].subject].name;
}

const std::string& FindingLines::name_of_benchmark(const Finding& finding) const {
  return analysis_->record->benchmarks[finding.benchmark].name;
}

std::string FindingLines::headline() const {
  if (findings_.empty()) return "";
  std::vector<std::string> subjects;
  std::vector<std::string> baselines;
  for (const std::size_t at : pairings_) {
    const Pairing& pairing = analysis_->pairings()[at];
    const auto name =
        pairing.within_build || pairings_.size() == 1 ? &Executable::name : &Executable::build;
    add_note(subjects, analysis_->record->executables[pairing.subject].*name);
    add_note(baselines, analysis_->record->executables[pairing.baseline].*name);
  }
  // A benchmark on a pairing counts for each verdict that it has at some depths.
  std::set<std::pair<std::size_t, std::size_t>> seen;
  std::vector<std::string> counts;
  std::string first;
  for (const Verdict verdict : {Verdict::slower, Verdict::faster, Verdict::inconclusive,
                                Verdict::none, Verdict::no_difference}) {
    const Findings found = with(verdict);
    if (found.empty()) continue;
    decltype(seen) these;
    for (const Finding* it : found) these.emplace(it->pairing, it->benchmark);
    const std::string word(verdict == Verdict::none ? "not compared" : name_of(verdict));
    counts.push_back(fmt::format("{} in {}", word, these.size()));
    seen.merge(these);
    const bool in_part = found.size() == 1 && found.front()->is_exception();
    if (first.empty()) first = word + (in_part ? ' ' + depths_of(*found.front()) : "");
  }
  const std::string sides = listed(subjects, kNamed) + " against " + listed(baselines, kNamed);
  if (seen.size() == 1) return fmt::format("{}: {}", sides, first);
  counts.front() += fmt::format(" of {} comparisons", seen.size());
  return fmt::format("{}: {}", sides, fmt::join(counts, ", "));
}

Field FindingLines::change_line(const Finding& finding) const {
  const bool in_part = finding.is_exception();
  const std::string depths = depths_of(finding);
  // After a depth that went the same way, and stands alone only by its size.
  const bool lesser =
      finding.reach == Reach::rest && std::ranges::any_of(findings_, [&](const Finding& it) {
        return it.pairing == finding.pairing && it.benchmark == finding.benchmark &&
               it.reach == Reach::only && it.verdict == finding.verdict;
      });
  std::string text = fmt::format("{}{}{}: {}{}: ", name_of(finding.verdict),
                                 lesser ? ", but far less" : "", in_part ? ' ' + depths : "",
                                 name_of_benchmark(finding), name_of_pairing(finding.pairing));
  if (!depths.empty() &&
      is_against_interpreter(*analysis_->record, analysis_->pairings()[finding.pairing])) {
    return {text + shallow_and_deep(analysis_->benchmarks[finding.benchmark], finding.pairing),
            tone_of(finding.verdict)};
  }
  text += format_interval(finding.ratio);
  if (!in_part && !depths.empty()) text += ' ' + depths + range_of(finding);
  if (finding.is_change() && finding.ratio.value) text += ", " + time_change(*finding.ratio.value);
  return {text + suspect_of(finding), tone_of(finding.verdict)};
}

void FindingLines::add_lists(std::vector<Field>& lines, const Field& what, const Findings& findings,
                             const Detail& detail) const {
  std::map<std::string, std::vector<std::string>> names;
  for (const Finding* it : findings) {
    std::string name = name_of_benchmark(*it);
    const bool whole = it->obstacle.empty()
                           ? it->reach == Reach::all
                           : it->rows.size() == analysis_->benchmarks[it->benchmark].size();
    if (!whole) name += ' ' + depths_of(*it);
    if (!detail.by_pairing) name += on_subject(it->pairing);
    name += suspect_of(*it);
    names[detail.by_pairing ? name_of_pairing(it->pairing) : ""].push_back(std::move(name));
  }
  for (const auto& [pairing, its] : names) {
    lines.push_back(
        {fmt::format("{}{}: {}", what.text, pairing, listed(its, detail.by_pairing ? kNamed : 2)),
         what.tone});
  }
}

std::vector<Field> FindingLines::lines(const Detail& detail) const {
  std::vector<Field> lines;
  std::size_t room = detail.changes;
  // Losses have first call on the room, but leave a third of it to gains.
  std::size_t for_gains = std::min(with(Verdict::faster).size(), room / 3);
  for (const Verdict verdict :
       {Verdict::slower, Verdict::faster, Verdict::no_difference, Verdict::inconclusive}) {
    Findings findings = with(verdict);
    std::size_t count = std::min(findings.size(), room - std::exchange(for_gains, 0));
    const bool is_change = verdict == Verdict::slower || verdict == Verdict::faster;
    if (!is_change && findings.size() > std::min(room, kNamed)) count = 0;
    room -= count;
    for (std::size_t at = 0; at < count; ++at) lines.push_back(change_line(*findings[at]));
    findings.erase(findings.begin(), findings.begin() + static_cast<std::ptrdiff_t>(count));
    add_lists(lines,
              {fmt::format("{}{}", count > 0 ? "also " : "", name_of(verdict)), tone_of(verdict)},
              findings, detail);
  }
  std::map<std::string, Findings> by_obstacle;
  for (const Finding* it : with(Verdict::none)) by_obstacle[it->obstacle].push_back(it);
  for (const auto& [obstacle, findings] : by_obstacle)
    add_lists(lines, {obstacle, Tone::doubtful}, findings, detail);
  return lines;
}

std::string FindingLines::controls() const {
  const Record& record = *analysis_->record;
  const auto is_control = [&](const Finding& it) {
    return record.benchmarks[it.benchmark].is_control();
  };
  Findings alike;
  Findings opposite;
  std::optional<bool> all_still;
  bool moved_somewhere = false;
  for (const Finding& control : findings_) {
    const Pairing& pairing = analysis_->pairings()[control.pairing];
    // Unlike modes differ on any call.
    if (!is_control(control) ||
        record.executables[pairing.subject].mode != record.executables[pairing.baseline].mode)
      continue;
    moved_somewhere |= control.is_change();
    // A change at one depth speaks only for that depth, and depth 0 has no `super` to explain.
    const auto shapes_got = [&](Verdict verdict) {
      return std::ranges::any_of(with(verdict), [&](const Finding* it) {
        const std::optional<int> depth = it->rows.back()->depth;
        return it->pairing == control.pairing && !is_control(*it) && depth != 0 &&
               (control.is_exception() ? depth == control.rows.back()->depth : !it->is_exception());
      });
    };
    if (!shapes_got(Verdict::slower) && !shapes_got(Verdict::faster)) continue;
    all_still = all_still.value_or(true) && control.verdict == Verdict::no_difference;
    if (!control.is_change()) continue;
    (shapes_got(control.verdict) ? alike : opposite).push_back(&control);
  }
  const auto largest = [&](const Findings& controls) {
    const Finding& it = *std::ranges::max(controls, {}, &Finding::size);
    return fmt::format("{}{} {}{}", name_of_benchmark(it), on_subject(it.pairing),
                       bare_ratio(it.ratio), it.is_exception() ? ' ' + depths_of(it) : "");
  };
  if (!alike.empty()) {
    return fmt::format(
        "The controls without super moved as well, which points to code layout for changes up to "
        "theirs: {}.",
        largest(alike));
  }
  if (!opposite.empty())
    return fmt::format("The controls without super moved the other way: {}.", largest(opposite));
  if (!all_still.value_or(false)) return "";
  return moved_somewhere ? "The controls without super moved, but not where the other shapes did."
                         : "The controls without super did not move.";
}

}  // namespace supercall
