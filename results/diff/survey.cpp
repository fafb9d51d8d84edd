#include "results/diff/survey.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <ranges>
#include <set>

#include "results/model/baselines.hpp"
#include "results/model/input_error.hpp"

namespace supercall {
namespace {

constexpr std::size_t kNamesListed = 30;

std::string build_names(const Survey& survey) {
  return fmt::format("{}",
                     fmt::join(survey.builds | std::views::transform(&Executable::name), ", "));
}

// For each build of one file, its place among the builds of both.
using Places = std::map<std::size_t, std::size_t>;

void add_pair(Survey& both, Executable subject, Executable baseline,
              const std::string& baseline_file) {
  if (subject.machine != baseline.machine) {
    add_note(both.notes, fmt::format("The times are from different machines: {} and {}.",
                                     baseline.machine.hostname, subject.machine.hostname));
  }
  baseline.name += " before";
  baseline.description += ", in " + baseline_file;
  baseline.baseline.clear();
  subject.baseline = baseline.name;
  both.builds.push_back(std::move(baseline));
  both.builds.push_back(std::move(subject));
}

void note_left_out(Survey& both, const Survey& side, const Places& places) {
  for (std::size_t build = 0; build < side.builds.size(); ++build) {
    if (places.contains(build)) continue;
    both.notes.push_back(
        fmt::format("{} is only in {}, so it is left out.", side.builds[build].name, side.file));
  }
}

class Joiner {
 public:
  explicit Joiner(Survey& both) : both_(&both) {}

  void add(Survey side, const Places& places) {
    note_left_out(*both_, side, places);
    for (const std::string& note : side.notes) add_note(both_->notes, note);
    std::ranges::move(side.records, std::back_inserter(both_->records));
    for (Entrant& entrant : side.entrants) {
      Entrant& joined = namesake(entrant);
      if (joined.setup != entrant.setup) {
        joined.remarks.emplace_back("The code or the GC setting differs between the files");
      }
      for (auto& [build, outcome] : entrant.outcomes) {
        if (places.contains(build)) joined.outcomes[places.at(build)] = std::move(outcome);
      }
    }
  }

 private:
  Entrant& namesake(const Entrant& entrant) {
    const auto [found, is_new] =
        known_.try_emplace({entrant.name, entrant.depth}, both_->entrants.size());
    if (is_new) both_->entrants.push_back({entrant.name, entrant.depth, entrant.setup});
    return both_->entrants[found->second];
  }

  Survey* both_;
  std::map<std::pair<std::string, std::optional<int>>, std::size_t> known_;
};

// Every file numbers its runs from 0, and equal numbers would pass for pairs.
void unpair(Survey& survey) {
  for (Entrant& entrant : survey.entrants) {
    for (auto& [build, outcome] : entrant.outcomes) {
      if (!outcome.cost) continue;
      for (ProcessCost& process : outcome.cost->processes) process.round.first = -1;
    }
  }
}

}  // namespace

std::optional<double> Outcome::counter(std::string_view key) const {
  const auto found = counters.find(key);
  if (found != counters.end()) return found->second;
  return stats_off ? std::nullopt : std::optional(0.0);
}

std::string Entrant::label() const { return place_name(name, depth); }

void Survey::find_baselines() {
  baselines.assign(builds.size(), std::nullopt);
  for (const Pairing& pairing : pair_up(builds)) {
    if (pairing.primary) baselines[pairing.subject] = pairing.baseline;
  }
}

std::size_t Survey::root_of(std::size_t build) const {
  // The count ends a circle, which a record that was edited can have.
  for (std::size_t steps = 0; steps < builds.size() && baselines[build]; ++steps) {
    build = baselines[build].value_or(build);
  }
  return build;
}

bool is_sane_figure(double figure) {
  return figure == 0 || (std::abs(figure) > 1e-30 && std::abs(figure) < 1e30);
}

Survey survey_against(Survey after, Survey before) {
  if (after.records.empty() != before.records.empty()) {
    throw InputError(fmt::format(
        "{} and {} cannot be compared: one is ruby-bench's output, the other a supercall record",
        after.file, before.file));
  }
  Survey both{.file = fmt::format("{} and {}", after.file, before.file)};
  Places subjects;
  Places baselines;
  const bool one_each = after.builds.size() == 1 && before.builds.size() == 1;
  for (std::size_t build = 0; build < after.builds.size(); ++build) {
    const auto namesake =
        one_each ? before.builds.begin()
                 : std::ranges::find(before.builds, after.builds[build].name, &Executable::name);
    if (namesake == before.builds.end()) continue;
    baselines[static_cast<std::size_t>(namesake - before.builds.begin())] = both.builds.size();
    subjects[build] = both.builds.size() + 1;
    add_pair(both, after.builds[build], *namesake, before.file);
  }
  if (both.builds.empty()) {
    throw InputError(fmt::format("no build is in both files: {} has {}; {} has {}", after.file,
                                 build_names(after), before.file, build_names(before)));
  }
  both.find_baselines();
  unpair(before);
  Joiner joiner(both);
  joiner.add(std::move(after), subjects);
  joiner.add(std::move(before), baselines);
  return both;
}

void select_benchmarks(Survey& survey, const std::vector<std::string>& names) {
  if (survey.builds.size() < 2) {
    throw InputError(fmt::format("{} has only one build, {}; give a second file with --against",
                                 survey.file, build_names(survey)));
  }
  if (names.empty()) return;
  std::set<std::string_view> known;
  for (const Entrant& entrant : survey.entrants) known.insert(entrant.name);
  for (const std::string& name : names) {
    if (known.contains(name)) continue;
    std::vector<std::string_view> listed(known.begin(), known.end());
    if (listed.size() > kNamesListed) {
      listed.resize(kNamesListed);
      listed.emplace_back("...");
    }
    throw InputError(fmt::format("there is no benchmark '{}' in {}, only {}", name, survey.file,
                                 fmt::join(listed, ", ")));
  }
  const std::set<std::string> wanted(names.begin(), names.end());
  std::erase_if(survey.entrants, [&](const Entrant& it) { return !wanted.contains(it.name); });
}

}  // namespace supercall
