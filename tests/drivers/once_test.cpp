#include <algorithm>

#include "drivers/perf/availability.hpp"
#include "results/model/record_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/parts.hpp"
#include "tests/support/simulation.hpp"

namespace supercall::testing {
namespace {

// The first call takes `first_ns`, and each later one `later_ns`.
Model first_and_later(double first_ns, double later_ns) {
  return {.total_ns = [=](double calls, int) {
    return (std::min(calls, 1.0) * first_ns) + (std::max(calls - 1, 0.0) * later_ns);
  }};
}

TEST_CASE("a job that asks for one call is timed by its first unless that is short") {
  const SimulatedRun once({.models = {first_and_later(50e6, 100)}, .loop_count = 1});
  CHECK(once.ns() == Approx(50e6).epsilon(0.02));
  CHECK(once.cost().status == Status::ok);
  CHECK_THAT(once.notes(), Has("timed once in each fresh process"));
  const SimulatedRun looped({.models = {first_and_later(5e3, 100)}, .loop_count = 1});
  CHECK(looped.ns() == Approx(100).epsilon(0.02));
  CHECK_THAT(looped.notes(), Has("looped despite") && !Has("timed once"));
  const SimulatedRun compared(
      {.models = {first_and_later(5e3, 100)}, .rivals = {100}, .loop_count = 1});
  CHECK(compared.recipe().once);
}

TEST_CASE("a job that is too slow to warm up is timed once on every executable") {
  const SimulatedRun run({.models = {{.total_ns = steady(1e9)},
                                     {.name = "b", .total_ns = steady(0.5e9), .compiled_at = 30}},
                          .max_time = std::chrono::seconds(30)});
  CHECK((run.recipe(0).once && run.recipe(1).once));
  CHECK(run.analysis.value().benchmarks[0][0].comparisons.at(0).ratio.value.value() ==
        Approx(2).epsilon(0.05));
  CHECK_THAT(run.notes(), Has("too slow to warm up"));
}

TEST_CASE("a job whose calls are slow only after the first ends up timed once") {
  Model model = first_and_later(1e3, 1e9);
  model.compiled_at = 30;
  CHECK(SimulatedRun({.models = {model}, .loop_count = 1}).recipe().once);
}

TEST_CASE("what is timed once has the allocator of a new process") {
  const Workload job = Workload::of(Job{.script = "1"});
  CHECK_THAT(worker_program(job, {}), Has("Supercall.age_malloc"));
  CHECK_THAT(worker_program(job, {}, {}, true), !Has("Supercall.age_malloc"));
}

TEST_CASE("a Ruby file runs once in each process as it would by itself") {
  const std::string version = GENERATE("2.5", "4.0");
  NEEDS_RUBY(ruby, version);
  const Scratch scratch;
  scratch.write("helper.rb", "module Shout; refine(String) { def shout; upcase; end }; end");
  const std::string file = scratch.write("plain.rb", R"(# frozen_string_literal: true
require_relative 'helper'
using Shout
raise 'ran twice' if defined?(TEXT)
TEXT = <<~TEXT
__END__
TEXT
raise unless 'a'.frozen? && $0 == __FILE__ && __LINE__ == 8 && DATA.read.shout == "DATA\n"
sleep 0.02
exit
__END__
data
)");
  const Result result = quick_run({file, "-e", "a::" + ruby, "-e", "b::" + ruby});
  INFO(result.err);
  REQUIRE(result.status == 0);
  const CsvRow row = result.cell("b", "plain");
  CHECK(row.at("timing") == "once");
  CHECK(number(row, "ns_per_call") > 20e6);
  CHECK(number(row, "ratio_low") < number(row, "ratio_high"));
  CHECK_THAT(result.err, Has("plain: timed once"));
}

TEST_CASE("a Ruby file that fails says what it was taken for and where") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Result result = quick_run(
      {"-e", ruby, scratch.write("syntax.rb", "1\n2\n)\n"), scratch.write("quits.rb", "exit 3"),
       scratch.write("no_data.rb", "DATA.read"), scratch.write("latin.rb", "1\nputs 'caf\xE9'")});
  CHECK(result.status == 125);
  CHECK_THAT(result.err, Has("taken for a Ruby script") && Has("syntax.rb:3") &&
                             Has("exited with status 3") && Has("latin.rb:2") &&
                             Has("constant DATA"));
}

TEST_CASE("a job that cannot go past its loop_count makes just those calls") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const std::string file = scratch.write("stock.yml", R"(
prelude: stock = Array.new(50) { 0.001 }
benchmark:
  - {name: counted, script: sleep stock.pop + 0, loop_count: 50}
  - {name: uncounted, script: sleep stock.pop + 0}
  - {name: wrong, script: sleep stock.pop + 0, loop_count: 51}
  - {name: one side, script: "raise if ENV['BUG'] && stock.pop.nil?", loop_count: 10}
)");
  const Result result =
      quick_run({file, "-e", "a::" + ruby, "-e", "b::env BUG=1 " + ruby, "--max-time", "1ms"});
  CHECK(result.cell("a", "counted")["timing"] == "once");
  CHECK(number(result.cell("a", "counted"), "ns_per_call") > 0.9e6);
  for (const char* job : {"uncounted", "wrong", "one side"})
    CHECK(result.cell("b", job)["status"] == "failed");
}

TEST_CASE("a script gets no descriptors of the driver's") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  // Its three streams, and the worker's copy of one.
  const std::string file = scratch.write("pipes.rb", R"(
pipes = Dir['/proc/self/fd/*'].count { |it| File.pipe?(it) }
raise "#{pipes} pipes" if pipes > 4
)");
  const Result result = quick_run({file, "-e", ruby, "-e", ruby, "--max-time", "1ms"});
  INFO(result.err);
  CHECK(result.status == 0);
}

TEST_CASE("one long call leaves its prelude out and has a ratio and counters") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const std::string file = scratch.write("long.yml", R"(
prelude: |
  class A; def foo(k:) = k; end
  class B < A; def foo(k:) = super; end
  b = B.new
  calls = 0
benchmark:
  long: "calls += 1; 20_000.times { b.foo(k: 1) }"
teardown: raise 'called again' if calls != 1
loop_count: 1
)");
  Arguments arguments{"run",
                      file,
                      "--ruby",
                      ruby,
                      "--jit",
                      "yjit",
                      "--precision",
                      "50%",
                      "--jit-stats",
                      "-o",
                      scratch.path("run.json")};
  const bool has_perf = perf_problem().empty();
  if (has_perf) arguments.emplace_back("--perf-stat=task-clock");
  const Result result = cli(arguments);
  INFO(result.err);
  REQUIRE(result.status == 0);
  CHECK_THAT(result.out, Has("long (once)") && Has("yjit/nojit") && !Has("teardown"));
  const Record record = parse_record(scratch.read("run.json"), "run.json");
  const Cell& cell = record.benchmarks.at(0).cells.at(1);
  CHECK(cell.jit_counters.value().values.at("invokesuper_kw_splat") ==
        Approx(20'000).epsilon(0.01));
  if (has_perf) CHECK(cell.events.at(0).per_call > 1e6);
}

}  // namespace
}  // namespace supercall::testing
