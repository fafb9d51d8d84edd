#include "results/run/reason_table.hpp"

#include <algorithm>
#include <map>

#include "results/run/reasons.hpp"
#include "results/stats/findings.hpp"
#include "results/text/text.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

Field reason_field(const Executable& executable, const std::optional<Cost>& cost) {
  if (!cost || !cost->cell->jit_counters) return {"-"};
  const MainReason reason = main_reason(executable.mode, *cost->cell->jit_counters);
  if (cost->status != Status::not_compiled) return {reason.text};
  // An invalidation can be why.
  return {"the loop was not compiled" + (reason.cause.empty() ? "" : "; " + reason.text),
          Tone::doubtful};
}

// Against its own interpreter, or else the one that it is compared with.
double ns_lost(const Analysis& analysis, const Row& row, std::size_t executable) {
  const Pairing* against = nullptr;
  for (const Pairing& pairing : analysis.pairings()) {
    if (pairing.subject == executable && is_against_interpreter(*analysis.record, pairing) &&
        (against == nullptr || pairing.within_build))
      against = &pairing;
  }
  if (against == nullptr) return 0;
  const std::optional<Cost>& jit = row.costs[executable];
  const std::optional<Cost>& interpreter = row.costs[against->baseline];
  if (!jit || !interpreter || !jit->ns.value || !interpreter->ns.value) return 0;
  return std::max(0.0, *jit->ns.value - *interpreter->ns.value);
}

}  // namespace

Table reason_table(const Analysis& analysis, const Section& section) {
  const std::vector<Executable>& executables = analysis.record->executables;
  Table table = section.table("main fallback, exit or invalidation");
  for (std::size_t at = 0; at < executables.size(); ++at) {
    const bool counted = std::ranges::any_of(section.rows, [&](const LabelledRow& labelled) {
      const std::optional<Cost>& cost = labelled.row->costs[at];
      return cost && cost->cell->jit_counters;
    });
    if (!counted) continue;
    table.columns.push_back({executables[at].name, true});
    for (std::size_t row = 0; row < section.rows.size(); ++row)
      table.rows[row].push_back(reason_field(executables[at], section.rows[row].row->costs[at]));
  }
  return table.columns.size() > 1 ? table : Table{};
}

std::vector<Loss> losses(const Analysis& analysis) {
  const Record& record = *analysis.record;
  using Ranking = std::multimap<double, std::string, std::greater<>>;
  std::map<std::pair<std::size_t, std::string>, Ranking> by_cause;
  for (std::size_t benchmark = 0; benchmark < record.benchmarks.size(); ++benchmark) {
    const Row& row = analysis.benchmarks[benchmark].back();
    for (std::size_t at = 0; at < row.costs.size(); ++at) {
      const std::optional<Cost>& cost = row.costs[at];
      if (!cost) continue;
      const std::optional<JitCounters>& counters = cost->cell->jit_counters;
      if (!counters) continue;
      const MainReason reason = main_reason(record.executables[at].mode, *counters);
      if (reason.cause.empty()) continue;
      by_cause[{at, reason.cause}].emplace(ns_lost(analysis, row, at),
                                           record.benchmarks[benchmark].name);
    }
  }
  std::vector<Loss> all;
  for (const auto& [key, ranking] : by_cause) {
    Loss& loss = all.emplace_back(Loss{record.executables[key.first].name, key.second});
    for (const auto& [ns, name] : ranking) {
      if (ns > 0) loss.ns = loss.ns.value_or(0) + ns;
      loss.benchmarks.push_back(name);
    }
  }
  std::ranges::sort(all, {}, [](const Loss& it) {
    return std::tuple(-it.ns.value_or(0), std::string_view(it.executable),
                      std::string_view(it.cause));
  });
  return all;
}

Table reason_summary(const Analysis& analysis) {
  Table table{"summary: each shape's main fallback at its deepest depth, by time lost",
              {{"executable", true},
               {"ns lost", false, true},
               {"reason", true, true},
               {"shapes", true, true}},
              {},
              {"The time lost is what a call takes more than in the interpreter, added up over the "
               "shapes."}};
  for (const Loss& loss : losses(analysis)) {
    table.rows.push_back({{loss.executable},
                          {loss.ns ? three_digits(*loss.ns) : "-"},
                          {loss.cause},
                          {listed(loss.benchmarks)}});
  }
  return table;
}

}  // namespace supercall
