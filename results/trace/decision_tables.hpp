#pragma once

#include <string>
#include <vector>

#include "results/table/document.hpp"
#include "results/trace/decisions.hpp"

namespace supercall {

struct TracedTest {
  std::string name;
  DecisionDiff diff;
};

// For each test its totals, then a table for each category that changed.
Document decision_document(const std::vector<TracedTest>& tests);

// test, category, tier, change, count, decision.
Table decision_rows(const std::vector<TracedTest>& tests);

}  // namespace supercall
