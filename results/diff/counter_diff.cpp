#include "results/diff/counter_diff.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>
#include <set>
#include <span>
#include <tuple>
#include <utility>

namespace supercall {
namespace {

bool is_quotient(CounterUnit unit) {
  return unit == CounterUnit::percent || unit == CounterUnit::average;
}

// The relative change, then the absolute one. A new counter's is infinite, so those come first.
using Size = std::pair<double, double>;
constexpr double kUnknownChange = -1;

// The size of the row's largest change that passes the filter.
std::optional<Size> size_of(const CounterRow& row, const CounterFilter& filter) {
  const std::optional<double> from = row.values.front();
  std::optional<Size> largest;
  if (row.values.size() == 1 && from != 0.0) largest = {kUnknownChange, from.value_or(0)};
  for (const std::optional<double>& to : std::span(row.values).subspan(1)) {
    if (!filter.moved(from.value_or(0), to.value_or(0), row.unit)) continue;
    const double relative =
        std::abs(relative_change(from, to).value_or(std::numeric_limits<double>::infinity()));
    const Size size{from && to ? relative : kUnknownChange,
                    std::abs(to.value_or(0) - from.value_or(0))};
    largest = std::max(largest.value_or(size), size);
  }
  return largest;
}

using SizedRows = std::vector<std::pair<Size, CounterRow>>;

std::map<const CounterFamily*, SizedRows> moved_rows(const std::vector<const Outcome*>& outcomes,
                                                     const CounterFilter& filter) {
  std::set<std::string_view> keys;
  for (const Outcome* outcome : outcomes) {
    for (const auto& [key, value] : outcome->counters) keys.insert(key);
  }
  std::map<const CounterFamily*, SizedRows> rows;
  for (const std::string_view key : keys) {
    const CounterFamily& family = family_of(outcomes.front()->jit, key);
    CounterRow row{key, unit_of(family, key)};
    for (const Outcome* outcome : outcomes) {
      // Only some builds of Ruby work out ratio_in_zjit, and the others' is not 0. A record keeps
      // its standard counters when they are 0.
      const bool expected = is_quotient(row.unit) || (outcome->cost && is_standard_counter(key));
      row.values.push_back(expected && !outcome->counters.contains(key) ? std::nullopt
                                                                        : outcome->counter(key));
    }
    if (const std::optional<Size> size = size_of(row, filter)) {
      rows[&family].emplace_back(*size, std::move(row));
    }
  }
  return rows;
}

CounterBlock block_of(const Entrant& entrant, SizedRows rows, std::size_t limit) {
  std::ranges::sort(rows, [](const auto& left, const auto& right) {
    return std::tie(right.first, left.second.key) < std::tie(left.first, right.second.key);
  });
  if (limit == 0 || limit > rows.size()) limit = rows.size();
  // Half of the places are for the largest absolute changes, which a crowd of small counters that
  // are new or have multiplied would push out.
  std::vector<std::size_t> kept(rows.size());
  std::iota(kept.begin(), kept.end(), 0);
  std::ranges::sort(kept, {},
                    [&](std::size_t at) { return std::pair(-rows[at].first.second, at); });
  std::ranges::sort(std::span(kept).subspan(limit / 2));
  kept.resize(limit);
  std::ranges::sort(kept);
  CounterBlock block{.entrant = &entrant, .cut = rows.size() - limit};
  for (const std::size_t at : kept) block.rows.push_back(std::move(rows[at].second));
  return block;
}

}  // namespace

bool CounterFilter::moved(double from, double to, CounterUnit unit) const {
  const double difference = std::abs(to - from);
  // Near 100%, what is left is what matters: from 99.9 to 95 that grows 50 times.
  const double scale =
      unit == CounterUnit::percent ? std::min(from, std::max(100 - from, 2.0)) : from;
  // The minimum is for counts: no percentage could pass 100.
  return difference > (is_quotient(unit) ? 0 : minimum) &&
         (scale == 0 || difference / std::abs(scale) > threshold);
}

std::optional<double> relative_change(std::optional<double> from, std::optional<double> to) {
  if (!from || !to || (*from == 0 && *to != 0)) return std::nullopt;
  return *from == *to ? 0 : (*to - *from) / std::abs(*from);
}

std::vector<std::vector<std::size_t>> counter_groups(const Survey& survey, const Entrant& entrant) {
  std::map<std::size_t, std::vector<std::size_t>> by_baseline;
  std::map<std::pair<std::size_t, std::string_view>, std::size_t> stand_ins;
  for (const auto& [build, outcome] : entrant.outcomes) {
    if (outcome.jit.empty()) continue;
    const auto own = entrant.outcomes.find(survey.baselines[build].value_or(build));
    const bool fits =
        own != entrant.outcomes.end() && own->first != build && own->second.jit == outcome.jit;
    const std::size_t baseline =
        fits ? own->first
             : stand_ins.try_emplace({survey.root_of(build), outcome.jit}, build).first->second;
    std::vector<std::size_t>& group = by_baseline.try_emplace(baseline, 1, baseline).first->second;
    if (build != baseline) group.push_back(build);
  }
  std::vector<std::vector<std::size_t>> groups;
  groups.reserve(by_baseline.size());
  for (auto& [baseline, group] : by_baseline) groups.push_back(std::move(group));
  return groups;
}

std::vector<CounterSection> diff_counters(const Survey& survey, const CounterFilter& filter) {
  std::map<std::pair<std::vector<std::size_t>, const CounterFamily*>, std::vector<CounterBlock>>
      all;
  for (const Entrant& entrant : survey.entrants) {
    for (const std::vector<std::size_t>& builds : counter_groups(survey, entrant)) {
      if (builds.size() == 1 && !filter.with_lone_builds) continue;
      std::vector<const Outcome*> outcomes;
      outcomes.reserve(builds.size());
      for (const std::size_t build : builds) outcomes.push_back(&entrant.outcomes.at(build));
      for (auto& [family, rows] : moved_rows(outcomes, filter)) {
        const bool whole = family->id == kSendFamily || family->id == kSummaryFamily;
        all[{builds, family}].push_back(
            block_of(entrant, std::move(rows), whole ? 0 : filter.limit));
      }
    }
  }
  std::vector<CounterSection> sections;
  sections.reserve(all.size());
  for (auto& [place, blocks] : all)
    sections.push_back({place.second, place.first, std::move(blocks)});
  return sections;
}

std::optional<double> share_of_sends(const Outcome& outcome, std::string_view key) {
  const auto count = [&](std::string_view name) { return outcome.counter(name).value_or(0); };
  // YJIT's num_send leaves out every super, and some of the sends that fall back.
  const double total =
      std::max({count("send_count"), count("num_send"),
                count("num_send_iseq") + count("num_send_cfunc") + count("num_send_dynamic")});
  const std::optional<double> part = outcome.counter(key);
  if (!part || total <= 0 || key.ends_with("ivar_count")) return std::nullopt;
  return *part / total;
}

}  // namespace supercall
