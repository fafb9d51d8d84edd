#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <unordered_map>

#include "results/diff/diff_tables.hpp"
#include "results/stats/comparison.hpp"

namespace supercall {
namespace {

// Says each thing once, with the benchmarks that it is true of.
class Remarks {
 public:
  void add(const std::string& text, const Entrant& entrant) {
    const auto [place, is_new] = places_.try_emplace(text, all_.size());
    if (is_new) all_.push_back({text});
    std::vector<const Entrant*>& entrants = all_[place->second].entrants;
    if (entrants.empty() || entrants.back() != &entrant) entrants.push_back(&entrant);
  }

  void append_to(std::vector<std::string>& notes, std::size_t entrant_count) const {
    for (const auto& [text, entrants] : all_) {
      std::vector<std::string> labels;
      labels.reserve(entrants.size());
      for (const Entrant* entrant : entrants) labels.push_back(entrant->label());
      const bool everywhere = labels.size() == entrant_count && labels.size() > 1;
      notes.push_back(everywhere ? text + '.'
                                 : fmt::format("{}: {}.", text, fmt::join(labels, ", ")));
    }
  }

 private:
  struct Remark {
    std::string text;
    std::vector<const Entrant*> entrants;
  };

  std::vector<Remark> all_;
  std::unordered_map<std::string, std::size_t> places_;
};

std::vector<std::string> about_outcome(const Outcome& outcome) {
  std::vector<std::string> remarks = outcome.remarks;
  std::vector<std::string_view> keys;
  for (const auto& [key, value] : outcome.counters) {
    if (!value) keys.push_back(key);
  }
  if (!keys.empty()) remarks.push_back(fmt::format("has no number for {}", fmt::join(keys, ", ")));
  if (outcome.cost && outcome.cost->measured() && !outcome.cost->has_enough_processes()) {
    remarks.emplace_back("has too few processes for a firm verdict");
  }
  return remarks;
}

bool from_separate_runs(const Outcome& subject, const Outcome& baseline) {
  return subject.cost && baseline.cost && !compare(*subject.cost, *baseline.cost).paired;
}

void remark_on_builds(Remarks& remarks, const Survey& survey, const Entrant& entrant) {
  for (std::size_t at = 0; at < survey.builds.size(); ++at) {
    const Executable& build = survey.builds[at];
    const auto outcome = entrant.outcomes.find(at);
    if (outcome == entrant.outcomes.end()) {
      remarks.add(build.name + " has no result", entrant);
      continue;
    }
    for (const std::string& remark : about_outcome(outcome->second)) {
      remarks.add(fmt::format("{} {}", build.name, remark), entrant);
    }
    const auto baseline = entrant.outcomes.find(survey.baselines[at].value_or(at));
    if (baseline != entrant.outcomes.end() &&
        from_separate_runs(outcome->second, baseline->second)) {
      remarks.add(
          "The times are from separate runs, so the intervals leave out any drift of the machine "
          "between them",
          entrant);
    }
  }
}

// Versions of a JIT differ in what they count, which must not pass for a change in behaviour.
void remark_on_absent_counters(Remarks& remarks, const Survey& survey, const Entrant& entrant,
                               const std::vector<std::size_t>& builds) {
  std::set<std::string_view> counted;
  for (const std::size_t build : builds) {
    for (const auto& [key, value] : entrant.outcomes.at(build).counters) {
      if (value != 0.0 && is_standard_counter(key)) counted.insert(key);
    }
  }
  for (const std::size_t build : builds) {
    const Outcome& outcome = entrant.outcomes.at(build);
    std::set<std::string_view> absent = counted;
    std::erase_if(absent, [&](std::string_view key) { return outcome.counters.contains(key); });
    if (absent.empty() || outcome.stats_off) continue;
    remarks.add(fmt::format("{} does not report {}, which may not be 0", survey.builds[build].name,
                            fmt::join(absent, ", ")),
                entrant);
  }
}

void remark_on_counters(Remarks& remarks, const Survey& survey, const Entrant& entrant,
                        const CounterFilter& filter) {
  const std::vector<std::vector<std::size_t>> groups = counter_groups(survey, entrant);
  if (groups.empty()) {
    remarks.add(
        fmt::format("There are no JIT counters ({} records them)",
                    survey.records.empty() ? "--zjit-stats or --yjit-stats" : "run --jit-stats"),
        entrant);
  }
  for (const std::vector<std::size_t>& builds : groups) {
    const Outcome& baseline = entrant.outcomes.at(builds.front());
    const std::string& name = survey.builds[builds.front()].name;
    if (builds.size() == 1) {
      remarks.add(fmt::format("{} is alone in having {} counters, so they are not compared{}", name,
                              baseline.jit, filter.with_lone_builds ? "" : " (--all lists them)"),
                  entrant);
    }
    remark_on_absent_counters(remarks, survey, entrant, builds);
    for (const std::size_t build : builds) {
      const std::size_t iterations = entrant.outcomes.at(build).iterations;
      if (iterations == baseline.iterations) continue;
      remarks.add(fmt::format("Different numbers of iterations, warm-up included, are behind the "
                              "counters of {} ({}) and {} ({}), which are totals",
                              name, baseline.iterations, survey.builds[build].name, iterations),
                  entrant);
    }
  }
  for (const auto& [build, outcome] : entrant.outcomes) {
    if (!outcome.jit.empty() || groups.empty() || outcome.cost) continue;
    remarks.add(survey.builds[build].name + " has no JIT counters", entrant);
  }
}

}  // namespace

std::vector<std::string> diff_notes(const Survey& survey, const CounterFilter& filter) {
  Remarks remarks;
  for (const Entrant& entrant : survey.entrants) {
    for (const std::string& remark : entrant.remarks) remarks.add(remark, entrant);
    remark_on_builds(remarks, survey, entrant);
    remark_on_counters(remarks, survey, entrant, filter);
  }
  std::vector<std::string> notes = survey.notes;
  remarks.append_to(notes, survey.entrants.size());
  return notes;
}

}  // namespace supercall
