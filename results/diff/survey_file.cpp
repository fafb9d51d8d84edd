#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/json/monotonic_resource.hpp>
#include <boost/json/value.hpp>
#include <unordered_map>

#include "results/diff/survey.hpp"
#include "results/model/counter_families.hpp"
#include "results/model/input_error.hpp"
#include "results/model/json.hpp"
#include "results/model/record_file.hpp"
#include "results/stats/analysis.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

namespace json = boost::json;

const json::value& member(const json::value& value, std::string_view key) {
  static const json::value nothing;
  const json::value* found = value.is_object() ? value.get_object().if_contains(key) : nullptr;
  return found == nullptr ? nothing : *found;
}

std::optional<double> figure_of(const json::value& value) {
  if (!value.is_number()) return std::nullopt;
  const auto figure = value.to_number<double>();
  return is_sane_figure(figure) ? std::optional(figure) : std::nullopt;
}

void check_build_count(std::size_t count, const std::string& file) {
  if (count <= kMaxBuilds) return;
  throw InputError(fmt::format("{}: {} builds are over the limit of {}", file, count, kMaxBuilds));
}

// YJIT keeps its calls by method in objects of their own.
void read_counters(Outcome& outcome, const json::object& stats, const std::string& prefix,
                   bool keep_zeros) {
  for (const auto& [key, value] : stats) {
    const std::optional<double> figure = figure_of(value);
    // Most counters are 0, and leaving them out makes all that follows several times faster.
    if (figure == 0.0 && !keep_zeros && !is_standard_counter(key)) continue;
    if (value.is_object() && prefix.empty()) {
      read_counters(outcome, value.get_object(), std::string(key) + '_', keep_zeros);
    } else if (key != "all_stats") {
      outcome.counters[prefix + std::string(key)] = figure;
    }
  }
}

// Both JITs report their sizes always, and count instructions only with the stats flag.
bool ran_without_stats(const json::object& stats) {
  const bool has_sizes = stats.contains("inline_code_size") ||
                         (stats.contains("invalidation_time_ns") && stats.contains("gc_time_ns"));
  return stats.empty() || (has_sizes && std::ranges::none_of(stats, [](const auto& it) {
                             return it.key().starts_with("exit_") || it.key().ends_with("send") ||
                                    it.key().ends_with("send_count");
                           }));
}

void read_stats(Outcome& outcome, const json::value& data) {
  for (const std::string jit : {"zjit", "yjit"}) {
    const json::value& stats = member(data, jit + "_stats");
    if (stats.is_null()) continue;
    if (!stats.is_object()) {
      outcome.remarks.push_back(fmt::format("has {}_stats that are not an object", jit));
      continue;
    }
    outcome.jit = jit;
    outcome.stats_off = ran_without_stats(stats.get_object());
    if (outcome.stats_off) {
      outcome.remarks.push_back(fmt::format("ran without --{}-stats, so it has few counters", jit));
    }
    read_counters(outcome, stats.get_object(), "", outcome.stats_off);
    return;
  }
}

Outcome outcome_of(const json::value& data) {
  Outcome outcome{.max_rss = figure_of(member(data, "maxrss"))};
  if (const json::array* times = member(data, "bench").if_array()) {
    outcome.iterations = times->size();
    for (const json::value& time : *times) {
      const double seconds = figure_of(time).value_or(-1);
      if (seconds >= 0) outcome.iteration_ns.push_back(seconds * 1e9);
    }
  }
  if (outcome.iteration_ns.size() < outcome.iterations) {
    outcome.remarks.emplace_back("has timings that are not times, which are left out");
  }
  if (outcome.iteration_ns.empty()) outcome.remarks.emplace_back("has no timings");
  if (const json::array* warmup = member(data, "warmup").if_array()) {
    outcome.iterations += warmup->size();
  }
  read_stats(outcome, data);
  return outcome;
}

[[noreturn]] void refuse_as_no_object(const std::string& file, std::string_view place) {
  throw InputError(fmt::format("{}: /raw_data/{} is not an object", file, place));
}

Survey from_ruby_bench(const json::value& root, const std::string& file) {
  const json::object* builds = member(root, "raw_data").if_object();
  if (builds == nullptr) {
    throw InputError(fmt::format(
        "{}: neither ruby-bench's output (it has no object raw_data) nor a supercall record",
        file));
  }
  check_build_count(builds->size(), file);
  Survey survey{.file = file};
  std::unordered_map<std::string_view, std::size_t> places;
  for (const auto& [name, benchmarks] : *builds) {
    if (!benchmarks.is_object()) refuse_as_no_object(file, name);
    const std::size_t build = survey.builds.size();
    const json::string* description = member(member(root, "metadata"), name).if_string();
    survey.builds.push_back(
        {.name = name,
         .build = name,
         .description = description == nullptr ? "no description" : std::string(*description)});
    for (const auto& [benchmark, data] : benchmarks.get_object()) {
      if (!data.is_object() && !data.is_null()) {
        refuse_as_no_object(file, std::string(name) + '/' + std::string(benchmark));
      }
      const auto [place, is_new] = places.try_emplace(benchmark, survey.entrants.size());
      if (is_new) survey.entrants.push_back({benchmark});
      if (!data.is_null()) survey.entrants[place->second].outcomes[build] = outcome_of(data);
    }
  }
  if (survey.entrants.empty()) throw InputError(file + ": its raw_data holds no benchmarks");
  return survey;
}

Outcome outcome_of(const Cost& cost, const Executable& executable) {
  Outcome outcome{.cost = cost};
  if (!cost.cause.empty()) {
    outcome.remarks.push_back(fmt::format("has no figure ({})", split(cost.cause, '\n').front()));
  }
  const std::optional<JitCounters>& counted_by_jit = cost.cell->jit_counters;
  if (!counted_by_jit) return outcome;
  outcome.jit = executable.mode;
  if (counted_by_jit->calls != kCountedCalls) {
    outcome.remarks.push_back(
        fmt::format("was counted over {}, so its counters are scaled up",
                    counted(static_cast<std::size_t>(counted_by_jit->calls), "call")));
  }
  for (const auto& [key, value] : counted_by_jit->values) {
    std::optional<double>& scaled = outcome.counters[key];
    if (!is_sane_figure(value)) continue;
    scaled = value * kCountedCalls / static_cast<double>(counted_by_jit->calls);
  }
  return outcome;
}

Survey from_record(const json::value& root, const std::string& file) {
  const auto record = std::make_shared<const Record>(record_from_json(root, file));
  check_build_count(record->executables.size(), file);
  Survey survey{file, record->executables, {}, {}, record->notes, {record}};
  for (const std::string& error : record->errors)
    survey.notes.emplace_back(split(error, '\n').front());
  const Analyser analyser(*record);
  for (const Benchmark& benchmark : record->benchmarks) {
    const std::string setup =
        fmt::format("{} {:x}", benchmark.gc_off, std::hash<std::string>{}(benchmark.source));
    for (const Row& row : analyser.rows(benchmark)) {
      Entrant& entrant = survey.entrants.emplace_back(Entrant{benchmark.name, row.depth, setup});
      for (std::size_t build = 0; build < row.costs.size(); ++build) {
        if (const std::optional<Cost>& cost = row.costs[build]) {
          entrant.outcomes[build] = outcome_of(*cost, record->executables[build]);
        }
      }
    }
  }
  return survey;
}

}  // namespace

Survey parse_survey(std::string_view text, const std::string& file) {
  json::monotonic_resource memory(text.size());
  const json::value root = parse_json(text, file, &memory);
  Survey survey = member(root, "format_version").is_null() ? from_ruby_bench(root, file)
                                                           : from_record(root, file);
  survey.find_baselines();
  return survey;
}

}  // namespace supercall
