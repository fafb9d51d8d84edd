#include "results/trace/decision_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstdlib>
#include <span>

#include "results/text/text.hpp"

namespace supercall {
namespace {

std::vector<Field> change_fields(const DecisionChange& change) {
  return {{valid_utf8(change.decision.tier)},
          change.gain < 0 ? Field{"removed", Tone::bad} : Field{"added", Tone::good},
          Field::of(static_cast<double>(std::abs(change.gain))),
          {valid_utf8(change.decision.text)}};
}

std::string totals(std::span<const DecisionChange> changes) {
  std::int64_t removed = 0;
  std::int64_t added = 0;
  for (const DecisionChange& change : changes) {
    (change.gain < 0 ? removed : added) += std::abs(change.gain);
  }
  return fmt::format("{} removed, {} added", removed, added);
}

std::string summary(const TracedTest& test) {
  const DecisionDiff& diff = test.diff;
  if (diff.made_by_a + diff.made_by_b == 0) {
    return fmt::format("{}: neither build made a decision, so nothing was compared", test.name);
  }
  return fmt::format("{}: {} in A, {} in B; {}", test.name,
                     counted(static_cast<std::size_t>(diff.made_by_a), "decision"), diff.made_by_b,
                     diff.changes.empty() ? "no differences" : totals(diff.changes));
}

Table category_table(std::span<const DecisionChange> changes) {
  Table table{
      fmt::format("{}: {}", changes.front().decision.category, totals(changes)),
      {{"tier", true}, {"change", true, true}, {"count", false, true}, {"decision", true, true}}};
  for (const DecisionChange& change : changes) table.rows.push_back(change_fields(change));
  return table;
}

}  // namespace

Document decision_document(const std::vector<TracedTest>& tests) {
  Document document;
  for (const TracedTest& test : tests) {
    document.tables.push_back({summary(test)});
    const std::vector<DecisionChange>& changes = test.diff.changes;
    for (auto first = changes.begin(); first != changes.end();) {
      const auto last = std::find_if(first, changes.end(), [&](const DecisionChange& change) {
        return change.decision.category != first->decision.category;
      });
      document.tables.push_back(category_table({first, last}));
      first = last;
    }
  }
  return document;
}

Table decision_rows(const std::vector<TracedTest>& tests) {
  Table table{.columns = {{"test"}, {"category"}, {"tier"}, {"change"}, {"count"}, {"decision"}}};
  for (const TracedTest& test : tests) {
    for (const DecisionChange& change : test.diff.changes) {
      std::vector<Field>& row = table.rows.emplace_back(change_fields(change));
      row.insert(row.begin(), {{valid_utf8(test.name)}, {valid_utf8(change.decision.category)}});
    }
  }
  return table;
}

}  // namespace supercall
