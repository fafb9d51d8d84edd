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

TEST_CASE("a job's occasional slow calls are part of its cost") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const std::string file = scratch.write(
      "bursts.yml", "prelude: i = 0\nbenchmark: {flush: sleep 0.02 if (i += 1) % 100_000 == 0}");
  const Result result = quick_run({"-e", "a::" + ruby, "--file", file});
  // The sleeps alone are 200 ns a call, and the rest is about 10.
  CHECK(number(result.cell("a", "flush"), "ns_per_call") > 100);
}

TEST_CASE("a job with long slices has the same calls on each executable") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Result result = cli({"run", "-e", ruby, "-e", ruby, "--max-time", "1ms", "--format", "json",
                             "--file", scratch.write("new.yml", "benchmark: Object.new")});
  const std::vector<Cell> cells = parse_record(result.out, "stdout").benchmarks.at(0).cells;
  for (const Cell& cell : cells) {
    REQUIRE(cell.samples.size() == 2);
    for (const Sample& sample : cell.samples) CHECK(sample.calls == cells[0].samples[0].calls);
  }
}

TEST_CASE("a job pays for the time that its own processes have the CPU") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  // The child wakes the worker, which then waits for their one CPU. It uses 10 ms a call.
  const std::string file = scratch.write("child.yml", R"(
prelude: |
  cpu = -> { Process.clock_gettime(Process::CLOCK_PROCESS_CPUTIME_ID) }
benchmark:
  both: |
    IO.pipe do |from, to|
      child = fork { to.puts; nil while cpu.call < 0.01; exit! }
      from.gets
      stop = cpu.call + 0.01
      nil while cpu.call < stop
      Process.wait(child)
    end
)");
  const Result result = quick_run({"-e", "a::" + ruby, "--file", file});
  CHECK(number(result.cell("a", "both"), "ns_per_call") > 19e6);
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
