#include "results/history/history.hpp"

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

namespace supercall {
namespace {

// The chance of any false change in a whole history. It is half of the 1% that is promised, as the
// tests' thresholds rest on approximations.
constexpr double kRisk = 0.005;

// One measure of one cell in one setting.
struct Course {
  const Timeline* timeline = nullptr;
  bool of_instructions = false;
  std::vector<const Entry*> entries;
  std::vector<Observation> series;
};

// With no partner to cancel it, a night on which the machine had another pace is that much less
// sure.
void allow_for_pace(Course& course) {
  std::vector<double> paces;
  for (const Entry* entry : course.entries) {
    if (entry->figure->pace_ns > 0) paces.push_back(entry->figure->pace_ns);
  }
  if (paces.empty()) return;
  const double best = std::ranges::min(paces);
  for (std::size_t at = 0; at < course.series.size(); ++at) {
    const double slowness = course.entries[at]->figure->pace_ns / best;
    if (slowness > kSamePace) course.series[at].error += std::log(slowness);
  }
}

std::vector<Course> courses_of(const std::vector<Timeline>& timelines, bool of_instructions) {
  std::vector<Course> all;
  for (const Timeline& timeline : timelines) {
    if (timeline.fixed) continue;
    std::vector<Course> courses(timeline.settings, {&timeline, of_instructions});
    for (const Entry& entry : timeline.entries) {
      std::optional<Observation> observation = entry.figure->cost;
      if (of_instructions) {
        const std::optional<double>& count = entry.figure->instructions;
        observation =
            count ? std::optional(Observation{std::log(std::max(1.0, *count))}) : std::nullopt;
      }
      if (!observation) continue;
      courses[entry.setting].entries.push_back(&entry);
      courses[entry.setting].series.push_back(*observation);
    }
    for (Course& course : courses) {
      if (!of_instructions) allow_for_pace(course);
      if (course.series.size() > 1) all.push_back(std::move(course));
    }
  }
  return all;
}

Change change_of(const Course& course, const Step& step) {
  return {
      course.timeline,
      course.entries[step.at - 1],
      course.entries[step.at],
      {std::exp(step.size), std::exp(step.size - step.margin), std::exp(step.size + step.margin)},
      course.of_instructions,
      step.at + 1 == course.series.size()};
}

// A regression fails the record that shows it: its first, or the one that makes it sure.
GatedCell judge_newest(const Course& course, const Steps& now, const Steps& before, double limit) {
  GatedCell cell{course.timeline, Gate::clear,
                 std::exp(course.series.back().value - before.last_level), course.of_instructions};
  const bool is_new = !now.steps.empty() && now.steps.size() > before.steps.size() &&
                      (before.steps.empty() || now.steps.back().at > before.steps.back().at);
  if (is_new && now.steps.back().size > std::log1p(limit)) {
    cell.gate = Gate::slower;
    cell.factor = std::exp(now.steps.back().size);
  } else if (cell.factor > 1 + std::max(limit, kMinimumEffect) &&
             (course.of_instructions || !course.entries.back()->figure->coarse)) {
    cell.gate = Gate::undecided;
  }
  return cell;
}

void find_changes(History& history, const std::vector<Course>& courses, double risk) {
  std::vector<Scatter> scatters;
  for (const Course& course : courses) {
    if (!course.entries.back()->figure->coarse) scatters.push_back(scatter_of(course.series));
  }
  const Scatter typical = typical_scatter(scatters);
  for (const Course& course : courses) {
    const Steps found = find_steps(course.series, risk, typical);
    for (const Step& step : found.steps) history.changes.push_back(change_of(course, step));
    for (const Step& blip : found.blips) history.blips.push_back(change_of(course, blip));
    if (!history.fail_if_slower || course.entries.back()->night != &history.nights.back()) continue;
    const Steps before =
        find_steps(std::span(course.series).first(course.series.size() - 1), risk, typical);
    history.gated.push_back(judge_newest(course, found, before, *history.fail_if_slower));
  }
}

void finish_gate(History& history) {
  std::set<const Timeline*> judged;
  for (const GatedCell& it : history.gated) judged.insert(it.timeline);
  for (const Timeline& timeline : history.timelines) {
    const Entry& latest = timeline.entries.back();
    if (timeline.fixed || latest.figure->status == Status::unsupported) continue;
    const auto age = &history.nights.back() - latest.night;
    if (age == 0 && !latest.figure->cost) {
      history.gated.push_back({&timeline, Gate::unmeasured});
    } else if (age <= 1 && !judged.contains(&timeline)) {
      history.gated.push_back({&timeline, Gate::exempt});
    }
  }
  std::ranges::sort(history.gated, std::greater(), [](const GatedCell& it) {
    return std::tuple(it.gate, it.factor, it.timeline);
  });
  if (!history.gated.empty()) history.gate = history.gated.front().gate;
}

// Without the merged records whose parts are all there.
std::vector<Night> in_order(std::vector<Night> nights) {
  std::set<std::string> runs;
  for (const Night& night : nights) {
    if (night.merged.empty()) runs.insert(night.id);
  }
  std::erase_if(nights, [&](const Night& it) {
    return !it.merged.empty() && runs.contains(it.id) &&
           std::ranges::all_of(it.merged, [&](const std::string& id) { return runs.contains(id); });
  });
  std::ranges::sort(nights, {}, [](const Night& it) { return std::tie(it.day, it.file); });
  return nights;
}

}  // namespace

History::History(std::vector<Night> all_nights, std::optional<double> limit)
    : nights(in_order(std::move(all_nights))),
      timelines(timelines_of(nights)),
      fail_if_slower(limit) {
  const std::vector<Course> times = courses_of(timelines, false);
  const std::vector<Course> counts = courses_of(timelines, true);
  const double risk =
      kRisk / static_cast<double>(std::max<std::size_t>(1, times.size() + counts.size()));
  find_changes(*this, times, risk);
  find_changes(*this, counts, risk);
  for (std::vector<Change>* list : {&changes, &blips}) {
    std::ranges::sort(*list, std::greater(), [](const Change& it) {
      return std::tuple(it.after->night, std::abs(std::log(it.factor())), it.timeline,
                        it.of_instructions);
    });
  }
  if (limit) finish_gate(*this);
}

}  // namespace supercall
