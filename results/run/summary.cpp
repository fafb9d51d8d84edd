#include "results/run/summary.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include "results/run/reason_table.hpp"
#include "results/run/run_tables.hpp"
#include "results/run/versus.hpp"
#include "results/table/fields.hpp"
#include "results/text/text.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

constexpr std::size_t kDepthsNamed = 3;

// The places of the record's shapes.
using Shapes = std::vector<std::size_t>;

Table shape_table(const Analysis& analysis, const Shapes& shapes, std::string title) {
  Table table{std::move(title), {{"shape", true}}};
  for (const std::size_t shape : shapes)
    table.rows.push_back({{analysis.record->benchmarks[shape].name}});
  return table;
}

// Its ratio over most depths, and beside that the exception that a reader would least want to miss.
std::vector<Field> change_fields(const std::vector<const Finding*>& findings) {
  if (findings.empty()) return {{"-"}, {}};
  const Finding& most = *findings.back();
  if (!most.obstacle.empty()) return {{most.obstacle}, {}};
  std::vector<std::string> words;
  if (most.verdict != Verdict::no_difference)
    words.push_back(std::string(name_of(most.verdict)) +
                    (most.is_exception() ? ' ' + depths_of(most) : ""));
  Tone tone = tone_of(most.verdict);
  if (findings.size() > 1) {
    const Finding& worst =
        **std::ranges::min_element(findings.begin(), findings.end() - 1, {}, &Finding::figure);
    words.push_back(fmt::format("{} {}",
                                worst.obstacle.empty() ? bare_ratio(worst.ratio) : worst.obstacle,
                                depths_of(worst)));
    if (worst.verdict == Verdict::slower) tone = Tone::bad;
  }
  return {{format_interval(most.ratio), tone_of(most.verdict)},
          {fmt::format("{}", fmt::join(words, "; ")), tone}};
}

void add_changes(Table& table, const Analysis& analysis, const Shapes& shapes,
                 std::size_t pairing) {
  table.columns.push_back({pairing_name(*analysis.record, analysis.pairings()[pairing])});
  table.columns.push_back({.left = true, .attached = true});
  const std::vector<Finding> findings = findings_of(analysis, pairing);
  std::map<std::size_t, std::vector<const Finding*>> by_shape;
  for (const Finding& it : findings) by_shape[it.benchmark].push_back(&it);
  for (std::size_t at = 0; at < shapes.size(); ++at)
    std::ranges::move(change_fields(by_shape[shapes[at]]), std::back_inserter(table.rows[at]));
}

// Adds what `fields_of(row)` gives at each shape's shallow depth, and at its deepest.
void add_both_depths(Table& table, const Analysis& analysis, const Shapes& shapes,
                     const std::string& name, auto fields_of) {
  std::vector<const Row*> shallow;
  std::vector<const Row*> deep;
  for (const std::size_t shape : shapes) {
    shallow.push_back(&shallow_row(analysis.benchmarks[shape]));
    deep.push_back(&analysis.benchmarks[shape].back());
  }
  bool first = true;
  for (const std::vector<const Row*>* rows : {&shallow, &deep}) {
    if (!first && shallow == deep) break;
    const int depth = rows->front()->depth.value_or(0);
    const bool one_depth =
        std::ranges::all_of(*rows, [&](const Row* it) { return it->depth == depth; });
    const std::string where = one_depth ? fmt::format("at depth {}", depth) : "";
    table.columns.push_back({first ? fmt::format("{} {}", name, where) : where, false, !first});
    for (std::size_t at = 0; at < shapes.size(); ++at) {
      std::vector<Field> fields = fields_of(*(*rows)[at]);
      if (!one_depth) fields.front().text += fmt::format(" at {}", (*rows)[at]->depth.value_or(0));
      std::ranges::move(fields, std::back_inserter(table.rows[at]));
    }
    table.columns.resize(table.rows.front().size(), {.left = true, .attached = true});
    first = false;
  }
}

std::vector<Field> jit_fields(const Row& row, const Pairing& pairing,
                              const Comparison& comparison) {
  Field field = ratio_field(comparison);
  for (const std::size_t side : {pairing.baseline, pairing.subject}) {
    const std::optional<Cost>& cost = row.costs[side];
    if (cost && cost->status > Status::too_fast) field.text = name_of(cost->status);
  }
  return {field, comparison.verdict == Verdict::slower ? verdict_field(comparison) : Field{}};
}

std::vector<Table> versus_summaries(const Analysis& analysis, const Shapes& shapes) {
  std::map<std::string, Shapes> by_rival;
  for (const std::size_t shape : shapes)
    by_rival[analysis.record->benchmarks[shape].versus].push_back(shape);
  by_rival.erase("");
  std::vector<Table> tables;
  for (const auto& [rival, its] : by_rival) {
    Table& table =
        tables.emplace_back(shape_table(analysis, its, "summary: " + versus_title(rival)));
    for (std::size_t at = 0; at < analysis.record->executables.size(); ++at) {
      add_both_depths(
          table, analysis, its, analysis.record->executables[at].name, [&](const Row& row) {
            return std::vector{ratio_field(row.versus.empty() ? Comparison{} : row.versus[at])};
          });
    }
  }
  return tables;
}

}  // namespace

std::vector<std::size_t> main_pairings(const Analysis& analysis) {
  const std::vector<Pairing>& all = analysis.pairings();
  std::vector<std::size_t> places;
  std::vector<bool> covered(analysis.record->executables.size());
  for (std::size_t at = 0; at < all.size(); ++at) {
    if (!all[at].gated) continue;
    places.push_back(at);
    covered[all[at].subject] = covered[all[at].baseline] = true;
  }
  for (std::size_t at = 0; at < all.size(); ++at) {
    const std::size_t subject = all[at].subject;
    if (all[at].primary && !covered[subject] &&
        analysis.record->executables[subject].mode != kNative)
      places.push_back(at);
  }
  return places;
}

std::string depths_of(const Finding& finding) {
  if (!finding.rows.front()->depth) return "";
  std::vector<std::string> depths;
  depths.reserve(finding.rows.size());
  for (const Row* row : finding.rows) depths.push_back(std::to_string(row->depth.value_or(0)));
  if (depths.size() == 1)
    return fmt::format("at depth {}{}", depths.front(),
                       finding.reach == Reach::only ? " only" : "");
  if (finding.reach == Reach::some && depths.size() <= kDepthsNamed)
    return "at depths " + listed(depths);
  if (finding.reach == Reach::some)
    return fmt::format("at {} depths from {} to {}", depths.size(), depths.front(), depths.back());
  if (finding.reach == Reach::rest) return "at the other depths";
  return fmt::format("over depths {}-{}", depths.front(), depths.back());
}

std::string bare_ratio(const Estimate& ratio) {
  return ratio.value ? three_digits(*ratio.value) : format_interval(ratio);
}

std::string suspect_of(const Finding& finding) {
  if (finding.suspect == nullptr) return "";
  return fmt::format(" (probably {} at depth {})",
                     bare_ratio(finding.suspect->comparisons[finding.pairing].ratio),
                     finding.suspect->depth.value_or(0));
}

std::vector<Table> summary_tables(const Analysis& analysis) {
  const Record& record = *analysis.record;
  Shapes shapes;
  for (std::size_t at = 0; at < record.benchmarks.size(); ++at) {
    if (analysis.benchmarks[at].front().depth) shapes.push_back(at);
  }
  if (shapes.size() < 2) return {};
  Table changes = shape_table(analysis, shapes, "summary: speed ratios over all depths");
  changes.notes = {"In this table, a ratio with no verdict is within 5% of 1."};
  Table jits = shape_table(analysis, shapes, "summary: each JIT's speed over the interpreter's");
  jits.notes = {"Only losses are marked."};
  Table costs = shape_table(analysis, shapes, "summary: ns a call");
  for (const std::size_t at : main_pairings(analysis)) {
    const Pairing& pairing = analysis.pairings()[at];
    if (!is_against_interpreter(record, pairing)) {
      add_changes(changes, analysis, shapes, at);
      continue;
    }
    add_both_depths(jits, analysis, shapes, pairing_name(record, pairing),
                    [&](const Row& row) { return jit_fields(row, pairing, row.comparisons[at]); });
  }
  // Between builds that would double the length; the shapes' own tables have it.
  for (std::size_t at = 0; changes.columns.size() == 1 && at < record.executables.size(); ++at) {
    add_both_depths(costs, analysis, shapes, record.executables[at].name,
                    [&](const Row& row) { return std::vector{cost_field(row.costs[at])}; });
  }
  std::vector<Table> tables{costs, changes, jits};
  std::ranges::move(versus_summaries(analysis, shapes), std::back_inserter(tables));
  tables.push_back(reason_summary(analysis));
  std::erase_if(tables, [](const Table& it) { return it.columns.size() < 2 || it.rows.empty(); });
  return tables;
}

}  // namespace supercall
