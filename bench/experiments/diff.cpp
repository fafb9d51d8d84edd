#include <fmt/format.h>

#include <filesystem>

#include "bench/experiments/experiment.hpp"
#include "bench/ruby_bench_output.hpp"
#include "results/text/units.hpp"

namespace supercall::bench {
namespace {

constexpr int kSmall = 4;
constexpr int kFiftyMegabytes = 750;
// Per byte, ten times the input may cost this much more and still pass for linear.
constexpr double kLinearSlack = 1.5;

Command our_diff(const std::string& file) { return testing::supercall_command({"diff", file}); }

double size_of(const std::string& file) {
  return static_cast<double>(std::filesystem::file_size(file));
}

Field bytes_field(double bytes) { return {format_si(bytes) + 'B'}; }
Field seconds_field(double seconds) { return {format_nanoseconds(seconds * 1e9)}; }

Table against_the_script(const testing::Scratch& scratch) {
  Table table{"supercall diff against ruby-bench's misc/zjit_diff.rb",
              {{"input"}, {"supercall"}, {"zjit_diff.rb"}, {"times faster"}, {"target"}, {""}}};
  const std::string checkout = peer("RUBY_BENCH");
  if (checkout.empty()) {
    table.notes.emplace_back("Skipped: set RUBY_BENCH to a checkout of ruby-bench.");
    return table;
  }
  const auto add = [&](const std::string& file, int runs, double target) {
    const double ours = median_seconds(our_diff(file), runs);
    const double theirs = median_seconds({{ruby(), checkout + "/misc/zjit_diff.rb", file}}, runs);
    table.rows.push_back({bytes_field(size_of(file)),
                          seconds_field(ours),
                          seconds_field(theirs),
                          {three_digits(theirs / ours)},
                          Field::of(target),
                          target_field(theirs / ours >= target)});
  };
  const std::string given = peer("DIFF_INPUT");
  add(given.empty() ? scratch.write("small.json", ruby_bench_output(kSmall)) : given, 11, 5);
  add(scratch.write("large.json", ruby_bench_output(kFiftyMegabytes)), 3, 2);
  return table;
}

Table growth(const testing::Scratch& scratch) {
  Table table{"growth with the input", {{"input"}, {"time"}, {"memory"}, {"linear"}}};
  double last_time_per_byte = 0;
  double last_memory_per_byte = 0;
  for (const int benchmarks : {kFiftyMegabytes / 100, kFiftyMegabytes / 10, kFiftyMegabytes}) {
    const std::string file = scratch.write("input.json", ruby_bench_output(benchmarks));
    const double size = size_of(file);
    const double seconds = median_seconds(our_diff(file), 5);
    const double memory = peak_memory(our_diff(file));
    const bool linear = seconds / size <= kLinearSlack * last_time_per_byte &&
                        memory / size <= kLinearSlack * last_memory_per_byte;
    table.rows.push_back({bytes_field(size), seconds_field(seconds), bytes_field(memory),
                          table.rows.empty() ? Field{} : target_field(linear)});
    last_time_per_byte = seconds / size;
    last_memory_per_byte = memory / size;
  }
  return table;
}

Document measure_diff() {
  const testing::Scratch scratch;
  return {.tables = {against_the_script(scratch), growth(scratch)}};
}

const Experiment experiment("diff", "Is diff faster than zjit_diff.rb, and linear?", measure_diff);

}  // namespace
}  // namespace supercall::bench
