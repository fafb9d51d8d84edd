#include "results/compare/decisions.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <tuple>

namespace supercall {

bool keeps_tier(std::string_view filter, std::string_view tier) {
  return filter.empty() || boost::iequals(filter, tier);
}

DecisionDiff diff_decisions(const Decisions& a, const Decisions& b, std::string_view filter) {
  DecisionDiff diff;
  const auto add_surplus = [&](const Decisions& side, const Decisions& other, int sign) {
    std::int64_t made = 0;
    for (const auto& [decision, count] : side) {
      if (!keeps_tier(filter, decision.tier)) continue;
      made += count;
      const auto same = other.find(decision);
      const std::int64_t surplus = count - (same == other.end() ? 0 : same->second);
      if (surplus > 0) diff.changes.push_back({decision, sign * surplus});
    }
    return made;
  };
  diff.made_by_a = add_surplus(a, b, -1);
  const auto removed = std::ssize(diff.changes);
  diff.made_by_b = add_surplus(b, a, 1);
  std::ranges::inplace_merge(
      diff.changes, diff.changes.begin() + removed, {},
      [](const DecisionChange& change) { return std::tie(change.decision.category); });
  return diff;
}

}  // namespace supercall
