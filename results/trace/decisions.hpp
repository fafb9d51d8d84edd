#pragma once

#include <compare>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace supercall {

// One thing that a JIT chose to do, in words that two equal runs share.
struct Decision {
  std::string category;
  std::string tier;
  std::string text;

  auto operator<=>(const Decision&) const = default;
};

// How often each was made.
using Decisions = std::map<Decision, std::int64_t>;

struct DecisionChange {
  Decision decision;
  // How many more times B made it than A; never 0.
  std::int64_t gain = 0;
};

struct DecisionDiff {
  std::int64_t made_by_a = 0;
  std::int64_t made_by_b = 0;
  // By category, and in each the removed ones first.
  std::vector<DecisionChange> changes;
};

// Whether `filter` names the tier, in any case. An empty one keeps all tiers.
bool keeps_tier(std::string_view filter, std::string_view tier);

DecisionDiff diff_decisions(const Decisions& a, const Decisions& b, std::string_view filter = {});

}  // namespace supercall
