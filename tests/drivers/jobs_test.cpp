#include <algorithm>

#include "results/model/record_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/parts.hpp"

namespace supercall::testing {
namespace {

TEST_CASE("users' jobs run in compiled code with their prelude's variables") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  scratch.write("helper.rb", "def twice(x) = x + x");
  const std::string file = scratch.write("jobs.yml", R"(
prelude: |
  require_relative 'helper'
  count = 0
  bump = -> { count += 1 }
  @top = self
benchmark:
  - name: größe
    script: twice(twice(twice(twice(count))))
  - name: scope
    script: before = count; bump.call; raise unless count == before + 1 && @top.equal?(self)
    teardown: File.write(File.join(__dir__, 'torn'), [self, count.class].join(' '))
  - name: prints
    script: print 'times 9 '
  - name: library
    prelude: require 'json'; require 'minitest'
    script: JSON.generate([1])
  - name: raises
    script: raise 'boom'
  - name: exits
    script: exit
  - name: bad prelude
    prelude: require 'no_such_gem'
    script: '1'
  - name: bad syntax
    script: 1 +* ]
  - name: future
    script: '1'
    required_ruby_version: 99.0
)");
  const Result result = quick_run({"--ruby", ruby, "--jit", "yjit", "--file", file});
  INFO(result.err);
  CHECK(result.status == 125);
  CHECK(number(result.cell("yjit", "größe"), "ratio") > 2);
  for (const char* job : {"scope", "prints", "library"})
    CHECK(result.cell("yjit", job)["status"] == "ok");
  for (const char* job : {"raises", "exits", "bad prelude", "bad syntax"}) {
    CHECK(result.cell("nojit", job)["status"] == "failed");
  }
  CHECK(result.cell("yjit", "future")["status"] == "unsupported");
  CHECK_THAT(result.err, Has("RuntimeError: boom") && Has("no_such_gem") && Has("SyntaxError"));
  CHECK_THAT(result.err, !Has("jobs.yml:"));
  CHECK(scratch.read("torn") == "main Integer");
}

TEST_CASE("a slow job is measured and its temporary files go") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const std::string file = scratch.write(
      "slow.yml", "prelude: require 'tempfile'; file = Tempfile.new\nbenchmark: {nap: sleep 0.03}");
  const Result result =
      quick_run({"--ruby", ruby, "--jit", "yjit", "--file", file}, {{"TMPDIR", scratch.folder()}});
  INFO(result.out << result.err);
  REQUIRE(result.status == 0);
  CHECK(number(result.cell("yjit", "nap"), "ns_per_call") > 29e6);
  CHECK(number(result.cell("yjit", "nap"), "ratio") == Approx(1).epsilon(0.3));
  CHECK(scratch.list() == std::vector<std::string>{"slow.yml"});
}

// The record of a run of one job, with the fewest processes.
Record record_of(const std::string& yaml, Arguments arguments) {
  const Scratch scratch;
  arguments.insert(arguments.begin(), {"run", "--precision", "50%", "--format", "json", "--file",
                                       scratch.write("job.yml", yaml)});
  return parse_record(cli(arguments).out, "stdout");
}

TEST_CASE("a job's occasional slow calls are part of its cost") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const std::string file = scratch.write(
      "bursts.yml", "prelude: i = 0\nbenchmark: {flush: sleep 0.02 if (i += 1) % 100_000 == 0}");
  const Result result = quick_run({"-e", "a::" + ruby, "--file", file});
  // The sleeps alone are 200 ns a call, and the rest is about 10.
  CHECK(number(result.cell("a", "flush"), "ns_per_call") > 100);
}

TEST_CASE("a job's recipe is saved and skips what its first calls cost") {
  NEEDS_RUBY(ruby, "4.0");
  const Record record = record_of(
      "prelude: i = 0\nbenchmark: 10_000.times { i.to_s } if (i += 1) < 100", {"-e", ruby});
  const Cell& cell = record.benchmarks.at(0).cells.at(0);
  REQUIRE(cell.recipes.size() == 1);
  CHECK(cell.recipes[0].skip >= 100);
  CHECK(cell.recipes[0].witness.value().calls > 100'000);
  for (const Sample& sample : cell.samples) CHECK(sample.objects < sample.calls / 100);
}

TEST_CASE("a script that leaves the loop fails and names the cause") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Result result =
      quick_run({"-e", "a::" + ruby + " --yjit", "--file", scratch.write("leave.yml", R"(
prelude: i = 0
benchmark:
  returns: "[1].each { |x| return x }"
  breaks: break
  breaks late: break if (i += 1) == 1_000_000
  throws: throw :away
  exits: exit
  skips: next
)")});
  CHECK(result.status == 125);
  CHECK(result.cell("a", "skips")["status"] != "failed");
  CHECK_THAT(result.err, Has("(returns): left the loop by `return`") &&
                             Has("(breaks and breaks late): left the loop by `break`") &&
                             Has("uncaught throw :away") && Has("SystemExit"));
}

TEST_CASE("a job with threads or children keeps all of its CPUs") {
  NEEDS_RUBY(ruby, "4.0");
  const std::string script =
      GENERATE("Thread.new { sleep 0.001; raise if Etc.nprocessors < cpus }.join",
               "Process.wait(fork { exit! Etc.nprocessors }); raise if $?.exitstatus < cpus");
  const Record record = record_of(
      "prelude: require 'etc'; cpus = [Etc.nprocessors, 255].min\nbenchmark: |\n  " + script,
      {"-e", ruby});
  const Cell& cell = record.benchmarks.at(0).cells.at(0);
  CHECK(cell.failure.empty());
  CHECK(cell.recipes.at(0).alone);
  CHECK_FALSE(record.executables[0].pinned);
}

TEST_CASE("a job pays for the time that it waits for its own children") {
  NEEDS_RUBY(ruby, "4.0");
  const Record record = record_of(R"(
benchmark: |
  Process.wait(fork { nil while Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) < 0.01; exit! })
)",
                                  {"-e", ruby});
  for (const Sample& sample : record.benchmarks.at(0).cells.at(0).samples)
    CHECK(sample.call_ns.at(0) / sample.calls > 9'000'000);
}

TEST_CASE("a prelude that switches the collector off acts as gc off") {
  NEEDS_RUBY(ruby, "4.0");
  const Record record = record_of(R"(
prelude: GC.disable
benchmark: Object.new
teardown: raise 'the heap grew' if GC.stat(:heap_available_slots) > 1_000_000
)",
                                  {"-e", ruby});
  const Cell& cell = record.benchmarks.at(0).cells.at(0);
  CHECK(cell.recipes.at(0).gc_off);
  CHECK(std::ranges::none_of(cell.notes,
                             [](const std::string& it) { return it.starts_with("its teardown"); }));
  for (const Sample& sample : cell.samples)
    CHECK((sample.collections == 0 && sample.objects == sample.calls));
}

TEST_CASE("the heap and the collector's share are shown unless the user has set the heap") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Result result =
      quick_run({"--shape", "splat", "--depths", "5", "-o", scratch.path("run.md"), "-e",
                 "a::" + ruby, "-e", "b::env RUBY_GC_HEAP_0_INIT_SLOTS=20000 " + ruby});
  CHECK(number(result.cell("a", "5"), "gc_share") > 0);
  CHECK(number(result.cell("a", "5"), "gc_share") < 1);
  CHECK_THAT(scratch.read("run.md"), Has("share of the cost") && Has("room for 2.5 MiB") &&
                                         Has("b (splat at depth 5): its heap is as"));
}

TEST_CASE("a prelude that switches a JIT on cannot pass for the interpreter") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Result result = quick_run(
      {"-e", "a::" + ruby, "--file",
       scratch.write("jit.yml", "prelude: RubyVM::YJIT.enable\nbenchmark: {job: 1.to_s}")});
  CHECK(result.status == 125);
  CHECK_THAT(result.err, Has("has yjit on"));
}

TEST_CASE("a loop that leaves compiled code is noted") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  // No JIT compiles a class body's instruction.
  const Result result =
      quick_run({"--ruby", ruby, "--jit", "yjit", "-o", scratch.path("run.md"), "--file",
                 scratch.write("exit.yml", "benchmark: {reopen: class Object; end}")});
  REQUIRE(result.status == 0);
  CHECK_THAT(scratch.read("run.md"), Has("leaves compiled code"));
}

}  // namespace
}  // namespace supercall::testing
