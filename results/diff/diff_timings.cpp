#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "results/diff/diff_tables.hpp"
#include "results/table/fields.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

struct Times {
  double mean = 0;
  double least = 0;
  double most = 0;
};

std::optional<Times> times_of(const Outcome& outcome) {
  std::vector<double> all = outcome.iteration_ns;
  std::optional<double> mean;
  if (outcome.cost && outcome.cost->ns.value) {
    mean = outcome.cost->ns.value;
    for (const ProcessCost& process : outcome.cost->processes) all.push_back(process.ns);
  }
  if (all.empty()) return std::nullopt;
  const auto [least, most] = std::ranges::minmax(all);
  const double sum = std::accumulate(all.begin(), all.end(), 0.0);
  return Times{mean.value_or(sum / static_cast<double>(all.size())), std::max(0.0, least), most};
}

// What the star goes by. Cells that are too fast to tell apart share it.
std::optional<double> rank_of(const Outcome& outcome) {
  if (outcome.cost && outcome.cost->status == Status::too_fast) return 0;
  const std::optional<Times> times = times_of(outcome);
  return times ? std::optional(times->mean) : std::nullopt;
}

// A baseline, then the builds that are compared with it.
using Rivals = std::vector<std::size_t>;

std::vector<Rivals> rivals_in(const Survey& survey) {
  std::vector<Rivals> all;
  for (std::size_t baseline = 0; baseline < survey.builds.size(); ++baseline) {
    Rivals rivals{baseline};
    for (std::size_t build = 0; build < survey.builds.size(); ++build) {
      if (survey.baselines[build] == baseline) rivals.push_back(build);
    }
    if (rivals.size() > 1 || !survey.baselines[baseline]) all.push_back(std::move(rivals));
  }
  return all;
}

bool is_fastest(const std::map<std::size_t, double>& ranks, std::size_t build) {
  return ranks.size() > 1 && ranks.contains(build) &&
         std::ranges::none_of(ranks, [&](const auto& it) { return it.second < ranks.at(build); });
}

std::vector<Field> time_fields(const Outcome* outcome) {
  if (outcome == nullptr) return {{"not run", Tone::doubtful}, {}};
  const std::optional<Times> times = times_of(*outcome);
  std::vector<Field> fields{{times ? format_nanoseconds(times->mean) : "n/a"},
                            {times ? format_nanoseconds(times->least) : ""}};
  if (!outcome->cost || outcome->cost->measured()) return fields;
  const Cost& cost = *outcome->cost;
  if (cost.status == Status::too_fast && cost.ns.high) {
    return {{"< " + format_nanoseconds(*cost.ns.high)}, {}};
  }
  const std::string status(name_of(cost.status));
  fields.front() = {times ? status + ' ' + fields.front().text : status, Tone::doubtful};
  return fields;
}

// To the tenth of a percent, outwards.
std::string low_end(double change) { return format_change(std::floor(change * 1000) / 1000); }
std::string high_end(double change) { return format_change(std::ceil(change * 1000) / 1000); }

std::vector<Field> change_fields(const Outcome& subject, const Outcome& baseline) {
  if (subject.cost && baseline.cost) {
    const Comparison comparison = compare(*subject.cost, *baseline.cost);
    return {ratio_field(comparison), verdict_field(comparison)};
  }
  const std::optional<Times> to = times_of(subject);
  const std::optional<Times> from = times_of(baseline);
  if (!to || !from) return {};
  std::vector<Field> fields{{format_change(relative_change(from->mean, to->mean))}};
  if (from->least > 0 && subject.iteration_ns.size() + baseline.iteration_ns.size() > 2) {
    fields.push_back({fmt::format("{} to {}", low_end((to->least / from->most) - 1),
                                  high_end((to->most / from->least) - 1))});
  }
  return fields;
}

const Outcome* outcome_at(const Entrant& entrant, std::size_t build) {
  const auto found = entrant.outcomes.find(build);
  return found == entrant.outcomes.end() ? nullptr : &found->second;
}

std::optional<double> jit_memory(const Outcome* outcome) {
  if (outcome == nullptr) return std::nullopt;
  const auto bytes = [&](std::string_view key) { return outcome->counter(key).value_or(0); };
  const double total = outcome->jit == "zjit"
                           ? bytes("total_mem_bytes")
                           : bytes("code_region_size") + bytes("yjit_alloc_size");
  return total > 0 ? std::optional(total) : std::nullopt;
}

std::optional<double> max_rss(const Outcome* outcome) {
  return outcome == nullptr ? std::nullopt : outcome->max_rss;
}

// The parts of a row make no sense apart.
void attach_columns(Table& table, const std::vector<std::string>& headings) {
  for (const std::string& heading : headings) {
    table.columns.push_back({heading, heading.empty(), true});
  }
}

Table timing_table(const Survey& survey, const Entrant& entrant, const Rivals& rivals) {
  Table table{.columns = {{entrant.label() + ':', true}}};
  attach_columns(table, {"mean", "min", ""});
  attach_columns(
      table, survey.records.empty()
                 ? std::vector<std::string>{"change", "range"}
                 : std::vector<std::string>{"speed vs " + survey.builds[rivals.front()].name, ""});
  std::map<std::size_t, double> ranks;
  for (const std::size_t build : rivals) {
    const Outcome* outcome = outcome_at(entrant, build);
    if (const auto rank = outcome == nullptr ? std::nullopt : rank_of(*outcome))
      ranks[build] = *rank;
  }
  const Outcome* baseline = outcome_at(entrant, rivals.front());
  for (const std::size_t build : rivals) {
    const Outcome* outcome = outcome_at(entrant, build);
    std::vector<Field> row{{survey.builds[build].name}};
    std::ranges::move(time_fields(outcome), std::back_inserter(row));
    row.push_back({is_fastest(ranks, build) ? "★" : ""});
    if (outcome != nullptr && baseline != nullptr && outcome != baseline) {
      std::ranges::move(change_fields(*outcome, *baseline), std::back_inserter(row));
    }
    row.resize(table.columns.size());
    table.rows.push_back(std::move(row));
  }
  return table;
}

Table memory_table(const Survey& survey, const Rivals& rivals) {
  Table table{"memory", {{"benchmark", true}, {"build", true, true}}};
  attach_columns(table, {"max RSS", "change", "JIT memory", "change"});
  bool any = false;
  for (const Entrant& entrant : survey.entrants) {
    for (const std::size_t build : rivals) {
      const Outcome* outcome = outcome_at(entrant, build);
      if (outcome == nullptr) continue;
      const Outcome* baseline =
          build == rivals.front() ? nullptr : outcome_at(entrant, rivals.front());
      std::vector<Field> row{{entrant.label()}, {survey.builds[build].name}};
      for (const auto figure : {max_rss, jit_memory}) {
        any |= figure(outcome).has_value();
        row.push_back({format_counter(figure(outcome), CounterUnit::bytes)});
        row.push_back({format_change(relative_change(figure(baseline), figure(outcome)))});
      }
      table.rows.push_back(std::move(row));
    }
  }
  return any ? table : Table{};
}

}  // namespace

std::vector<Table> timing_tables(const Survey& survey) {
  std::vector<Table> tables;
  const std::vector<Rivals> all = rivals_in(survey);
  tables.reserve(survey.entrants.size() * all.size());
  for (const Entrant& entrant : survey.entrants) {
    for (const Rivals& rivals : all) tables.push_back(timing_table(survey, entrant, rivals));
  }
  const bool ours = !survey.records.empty();
  tables.front().title = fmt::format("time per {} (★ the fastest)", ours ? "call" : "iteration");
  if (!ours) {
    tables.back().notes.emplace_back(
        "A range spans the fastest and slowest iterations of one process for each build. It is "
        "not a confidence interval: another process can fall outside it.");
  }
  return tables;
}

std::vector<Table> memory_tables(const Survey& survey) {
  std::vector<Table> tables;
  for (const Rivals& rivals : rivals_in(survey)) {
    if (Table table = memory_table(survey, rivals); !table.rows.empty())
      tables.push_back(std::move(table));
  }
  return tables;
}

}  // namespace supercall
