#include "results/trace/decisions.hpp"

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <iterator>

namespace supercall {

bool keeps_tier(std::string_view filter, std::string_view tier) {
  return filter.empty() || boost::iequals(filter, tier);
}

DecisionDiff diff_decisions(const Decisions& a, const Decisions& b, std::string_view filter) {
  DecisionDiff diff;
  const auto add_surplus = [&](const Decisions& side, const Decisions& other, int sign,
                               std::vector<DecisionChange>& changes) {
    std::int64_t made = 0;
    for (const auto& [decision, count] : side) {
      if (!keeps_tier(filter, decision.tier)) continue;
      made += count;
      const auto same = other.find(decision);
      const std::int64_t surplus = count - (same == other.end() ? 0 : same->second);
      if (surplus > 0) changes.push_back({decision, sign * surplus});
    }
    return made;
  };
  std::vector<DecisionChange> removed;
  std::vector<DecisionChange> added;
  diff.made_by_a = add_surplus(a, b, -1, removed);
  diff.made_by_b = add_surplus(b, a, 1, added);
  std::ranges::merge(removed, added, std::back_inserter(diff.changes),
                     [](const DecisionChange& left, const DecisionChange& right) {
                       return left.decision.category < right.decision.category;
                     });
  return diff;
}

}  // namespace supercall
