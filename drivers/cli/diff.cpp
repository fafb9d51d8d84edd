#include <fmt/format.h>

#include <cstdint>
#include <limits>
#include <memory>

#include "drivers/cli/commands.hpp"
#include "drivers/cli/console.hpp"
#include "drivers/cli/outputs.hpp"
#include "drivers/cli/values.hpp"
#include "drivers/process/files.hpp"
#include "results/diff/counter_keys.hpp"
#include "results/diff/diff_tables.hpp"
#include "results/model/input_error.hpp"
#include "results/model/json.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

constexpr double kLargestThreshold = 1e4;

struct DiffOptions {
  std::string file;
  std::vector<std::string> benchmarks;
  std::optional<std::string> against;
  std::optional<double> threshold;
  std::optional<double> minimum;
  std::optional<std::size_t> limit;
  bool all = false;
  TableOutput output;

  [[nodiscard]] CounterFilter filter() const {
    const CounterFilter unless_given = all ? CounterFilter{0, 0, 0} : CounterFilter{};
    return {threshold.value_or(unless_given.threshold), minimum.value_or(unless_given.minimum),
            limit.value_or(unless_given.limit), all};
  }
};

// As for zjit_diff.rb, 0.5 is half a percent.
double parse_threshold(const std::string& text) {
  return parse_percent(parse_number<double>(text) ? text + '%' : text, 0, kLargestThreshold);
}

double parse_minimum(const std::string& text) {
  const std::optional<std::uint64_t> number = parse_number<std::uint64_t>(trim(text));
  if (!number) throw InputError(fmt::format("'{}' is not a whole number, 0 or more", text));
  return static_cast<double>(*number);
}

Survey read_survey(const std::string& file) {
  return parse_survey(read_file(expand_home(file), kMaxJsonBytes), file);
}

// The long form has no place for notes, so they go to stderr.
void write_rows(const Survey& survey, const CounterFilter& filter, const TableOutput& output) {
  const std::vector<CounterSection> sections = diff_counters(survey, filter);
  output.write(counter_rows(survey, sections));
  for (const std::string& note : diff_notes(survey, filter)) complain(note);
  std::size_t cut = 0;
  for (const CounterSection& section : sections) {
    for (const CounterBlock& block : section.blocks) cut += block.cut;
  }
  if (cut > 0)
    complain(fmt::format("{} cut off; --limit 0 shows all", counted(cut, "more counter")));
}

int diff(const DiffOptions& options) {
  Survey survey = read_survey(options.file);
  if (options.against) survey = survey_against(std::move(survey), read_survey(*options.against));
  // First, so that a key's name does not depend on the benchmarks that were chosen.
  merge_counter_keys(survey);
  select_benchmarks(survey, options.benchmarks);
  if (options.output.long_form()) {
    write_rows(survey, options.filter(), options.output);
  } else {
    options.output.write(diff_document(survey, options.filter()));
  }
  return 0;
}

std::vector<Option> options_of(DiffOptions& options) {
  using Text = const std::string&;
  return {
      {.names = "FILE",
       .value = "FILE",
       .help = "ruby-bench's output JSON, or a record saved by 'run -o'",
       .set = store(options.file),
       .required = true},
      {.names = "BENCHMARK",
       .value = "NAME",
       .help = "Only these benchmarks",
       .set = append(options.benchmarks),
       .repeatable = true},
      {"--against", "FILE", "Compare each build with its namesake in this earlier file",
       [&](Text file) { options.against = file; }},
      {"-t,--threshold", "PCT", "Show counters that moved by more than this (default: 5%)",
       [&](Text text) { options.threshold = parse_threshold(text); }},
      {"-m,--minimum", "DIFF", "Show counters that moved by more than this many (default: 100)",
       [&](Text text) { options.minimum = parse_minimum(text); }},
      {"-l,--limit", "N", "Rows for each family and benchmark; 0 for all (default: 10)",
       [&](Text text) { options.limit = parse_count(text, 0, std::numeric_limits<int>::max()); }},
      {"-a,--all", "", "Show every counter that moved: no threshold, minimum or limit",
       enable(options.all)},
      options.output.option()};
}

}  // namespace

Subcommand diff_command() {
  auto options = std::make_shared<DiffOptions>();
  return {
      "diff",
      "Show which JIT counters moved between builds",
      options_of(*options),
      {{"supercall diff data/output_001.json", "ruby-bench's builds, against the first"},
       {"supercall diff data/output_001.json railsbench -t 1 -l 20", "one benchmark, in detail"},
       {"supercall diff after.json --against before.json", "two records of 'run --jit-stats'"}},
      [options] { return diff(*options); }};
}

}  // namespace supercall
