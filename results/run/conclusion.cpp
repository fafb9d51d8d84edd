#include "results/run/conclusion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "results/run/build_notes.hpp"
#include "results/run/finding_lines.hpp"
#include "results/run/gate_notes.hpp"
#include "results/run/reason_table.hpp"
#include "results/run/run_notes.hpp"
#include "results/run/summary.hpp"
#include "results/run/versus.hpp"
#include "results/table/fields.hpp"
#include "results/text/text.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

// Of each kind of remark.
constexpr std::size_t kMostRemarks = 3;
// The fewest changes that are worth giving up the lists of names for.
constexpr std::size_t kFewestChanges = 4;
// A Rails request has no deeper chain.
constexpr int kDeepestRealChain = 4;

using Lines = std::vector<std::string>;

// "yjit/nojit is slower on 1 of 25 shapes at depth 2, and on 9 at depth 50".
std::string tally(const Analysis& analysis, std::size_t pairing) {
  const std::string name = pairing_name(*analysis.record, analysis.pairings()[pairing]);
  if (analysis.benchmarks.size() == 1)
    return name + ": " + shallow_and_deep(analysis.benchmarks.front(), pairing);
  const auto count = [&](auto row_of) {
    std::size_t slower = 0;
    std::size_t faster = 0;
    std::set<int> depths;
    for (const std::vector<Row>& rows : analysis.benchmarks) {
      const Row& row = row_of(rows);
      slower += row.comparisons[pairing].verdict == Verdict::slower ? 1U : 0U;
      faster += row.comparisons[pairing].verdict == Verdict::faster ? 1U : 0U;
      depths.insert(row.depth.value_or(-1));
    }
    return fmt::format("{} slower and {} faster{}", slower, faster,
                       depths.size() == 1 && !depths.contains(-1)
                           ? fmt::format(" at depth {}", *depths.begin())
                           : "");
  };
  const std::string shallow = count(shallow_row);
  const std::string deep =
      count([](const std::vector<Row>& rows) -> const Row& { return rows.back(); });
  return fmt::format("{}, of {}: {}{}", name, counted(analysis.benchmarks.size(), "benchmark"),
                     shallow, deep == shallow ? "" : "; " + deep);
}

Lines about_jits(const Analysis& analysis) {
  Lines lines;
  bool against_interpreter = false;
  for (const std::size_t at : main_pairings(analysis)) {
    const Pairing& pairing = analysis.pairings()[at];
    const bool is_jit = is_against_interpreter(*analysis.record, pairing);
    against_interpreter |= is_jit && pairing.gated;
    const bool several_shapes =
        analysis.benchmarks.size() > 1 && analysis.benchmarks.front().front().depth;
    if ((!pairing.gated || (is_jit && several_shapes)) && lines.size() < kMostRemarks &&
        !findings_of(analysis, at).empty())
      lines.push_back(tally(analysis, at));
  }
  const bool all_deep = std::ranges::all_of(analysis.benchmarks, [](const std::vector<Row>& rows) {
    return shallow_row(rows).depth > kDeepestRealChain;
  });
  if (against_interpreter && all_deep)
    lines.push_back(fmt::format("Real chains are 1 to {} deep; --depths 2,50 measures both ends.",
                                kDeepestRealChain));
  return lines;
}

Lines about_losses(const Analysis& analysis) {
  Lines lines;
  for (const Loss& loss : losses(analysis)) {
    if (!loss.ns || lines.size() == kMostRemarks) break;
    lines.push_back(fmt::format("{} loses {} to the interpreter on {}: {}", loss.executable,
                                format_nanoseconds(*loss.ns), listed(loss.benchmarks, 2),
                                loss.cause));
  }
  return lines;
}

// With nothing to compare, the two ends of the costs.
Lines about_costs(const Analysis& analysis) {
  std::vector<std::pair<double, std::string>> costs;
  for (std::size_t at = 0; at < analysis.benchmarks.size(); ++at) {
    const Row& row = analysis.benchmarks[at].back();
    for (const std::optional<Cost>& cost : row.costs) {
      if (!cost || !cost->ns.value) continue;
      costs.emplace_back(
          *cost->ns.value,
          fmt::format("{} on {}, {} ns a call", row_name(analysis.record->benchmarks[at], row),
                      cost->cell->executable, format_interval(cost->ns)));
    }
  }
  if (costs.size() < 2) return {};
  const auto [least, most] = std::ranges::minmax(costs);
  return {"least time: " + least.second, "most time: " + most.second};
}

Lines doubts(const Analysis& analysis) {
  Lines lines = analysis.record->notes;
  std::ranges::move(build_notes(analysis), std::back_inserter(lines));
  std::ranges::move(versus_doubts(analysis), std::back_inserter(lines));
  if (const std::size_t count = lines.size(); count > kMostRemarks) {
    lines.resize(kMostRemarks - 1);
    lines.push_back(fmt::format("The notes give {} more to bear in mind.", count - lines.size()));
  }
  if (const Lines failed = failures(analysis); !failed.empty()) {
    lines.push_back(fmt::format("The run had {}, whose {} in the notes.",
                                counted(failed.size(), "failure"),
                                failed.size() == 1 ? "cause is" : "causes are"));
  }
  return lines;
}

// So that it can be pasted without the header.
std::string measured_on(const Record& record) {
  Lines builds;
  for (const Executable& it : record.executables) {
    const std::vector<std::string_view> version = words(it.description);
    if (it.mode == kNative || version.size() < 2 || revision_of(it) == it.description) continue;
    add_note(builds, fmt::format("{} is {} at {}", it.build, version[1], revision_of(it)));
  }
  if (builds.empty()) return "";
  return listed(builds, kMostRemarks) +
         (record.machine.cpu.empty() ? "." : ", on " + record.machine.cpu + '.');
}

}  // namespace

Conclusion conclude(const Analysis& analysis, const Terminal& terminal) {
  const Record& record = *analysis.record;
  const FindingLines findings(analysis);
  std::string headline = findings.headline();
  Lines remarks{findings.controls()};
  const auto add = [&](Lines more) { std::ranges::move(more, std::back_inserter(remarks)); };
  const VersusLines versus(analysis);
  // Whoever gives two builds asks about those first.
  const bool versus_leads = !versus.headline().empty() && !record.fail_if_slower &&
                            std::ranges::all_of(analysis.pairings(), &Pairing::within_build);
  // The one that does not lead heads its own lines.
  std::string second = versus.headline();
  if (versus_leads) std::swap(headline, second);
  if (headline.empty()) {
    if (record.benchmarks.size() == 1 && record.executables.size() == 1 && !record.fail_if_slower)
      return {};
    headline = "no two builds or modes are compared";
    add(about_costs(analysis));
  }
  add(about_jits(analysis));
  add(about_losses(analysis));
  add({once_note(analysis)});
  add(doubts(analysis));
  add({measured_on(record)});
  std::erase(remarks, "");

  const auto with = [&](const Detail& detail) {
    Conclusion conclusion{"Conclusion: " + headline};
    if (record.fail_if_slower)
      conclusion.lines.push_back(
          {gate_answer(analysis), analysis.gate == Gate::clear ? Tone::good : Tone::bad});
    // The two share the room, and the one that leads has most of it.
    const std::size_t for_second = second.empty() ? 0 : detail.changes / 3;
    const auto add_lines = [&](bool of_versus, std::size_t room) {
      std::ranges::move(of_versus ? versus.lines(room) : findings.lines({room, detail.by_pairing}),
                        std::back_inserter(conclusion.lines));
    };
    add_lines(versus_leads, detail.changes - for_second);
    if (!second.empty()) {
      conclusion.lines.push_back({second});
      add_lines(!versus_leads, for_second);
    }
    for (const std::string& remark : remarks) conclusion.lines.push_back({remark});
    return conclusion;
  };
  for (const bool by_pairing : {true, false}) {
    for (std::size_t changes = kConclusionLines; changes >= kFewestChanges; --changes) {
      if (Conclusion conclusion = with({changes, by_pairing}); fits(conclusion, terminal))
        return conclusion;
    }
  }
  // Lines come in their order of importance.
  Conclusion conclusion = with({kFewestChanges, false});
  while (!fits(conclusion, terminal) && !conclusion.lines.empty()) conclusion.lines.pop_back();
  return conclusion;
}

}  // namespace supercall
