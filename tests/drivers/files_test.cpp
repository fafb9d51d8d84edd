#include "results/model/record_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/parts.hpp"

namespace supercall::testing {
namespace {

std::vector<std::string> column(const Result& result, const std::string& heading) {
  std::vector<std::string> values;
  for (const CsvRow& row : result.csv()) values.push_back(row.at(heading));
  return values;
}

TEST_CASE("files are plain arguments or stdin and a filter picks among their jobs") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Result result = run_command(
      supercall_command({"run", scratch.write("1st.yml", "benchmark: {keep: 1.to_s, drop: raise}"),
                         "-", scratch.write("kept.rb", "1.to_s"),
                         scratch.write("ractor.yml", "type: ractor\nbenchmark: {keep: x}"),
                         "--filter", "\\Akep|eep", "-e", ruby, "--max-time", "1ms", "--format",
                         "csv"}),
      "benchmark: {deep: 2.to_s}");
  INFO(result.err);
  CHECK(result.status == 0);
  CHECK(column(result, "benchmark") == Arguments{"keep", "deep", "kept"});
  CHECK_THAT(result.err, Has("Left out") && Has("ractor.yml"));
  CHECK(cli({"run", scratch.path("ractor.yml")}).status == 2);
}

TEST_CASE("a prelude may end in data and a script may start with a comment block") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Result result = quick_run({"-e", "a::" + ruby, scratch.write("end.yml", R"(
prelude: |
  text = DATA.read
  __END__
  not Ruby (
benchmark:
  - name: job
    prelude: size = 11
    script: |
      =begin
      nor this (
      =end
      raise unless text.size == size
)")});
  INFO(result.err);
  CHECK(result.cell("a", "job")["status"] == "ok");
}

TEST_CASE("each context is a column") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  scratch.write("gems/specifications/steps-1.0.gemspec",
                "Gem::Specification.new { |it| it.name = 'steps'; it.version = '1.0' }");
  scratch.write("gems/gems/steps-1.0/lib/steps.rb", "STEPS = 10");
  const std::string file = scratch.write("contexts.yml", R"(
contexts:
  - gems: {steps: 0.9}
  - gems: {steps: 1.0}
  - name: many
    gems: {steps: 1.0}
    require: false
    prelude: raise if defined?(STEPS); STEPS = 100
  - name: compiled
    prelude: STEPS = 10; RubyVM::YJIT.enable
prelude: steps = STEPS
benchmark:
  job: i = 0; i += 1 while i < steps
)");
  const Result result = quick_run({"-e", ruby, file}, {{"GEM_PATH", scratch.path("gems")}});
  INFO(result.out << result.err);
  CHECK(result.status == 125);
  CHECK(column(result, "executable") == Arguments{"steps 1.0", "many", "compiled", "steps 0.9"});
  CHECK(number(result.cell("many", "job"), "ratio") < 0.3);
  CHECK(number(result.cell("compiled", "job"), "ratio") > 1.5);
  CHECK_THAT(result.err, Has("steps 0.9") && Has("Could not find 'steps'"));
}

TEST_CASE("several Rubies are compared within each context") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const std::string file = scratch.write("c.yml",
                                         "contexts: [{name: few, prelude: N = 1}, {name: many, "
                                         "prelude: N = 9}]\nbenchmark: N.times {}");
  const Result result =
      quick_run({"-e", "a::" + ruby, "-e", "b::" + ruby, "--max-time", "1ms", file});
  CHECK(column(result, "executable") == Arguments{"a/few", "b/few", "a/many", "b/many"});
  CHECK(column(result, "baseline") == Arguments{"", "a/few", "", "a/many"});

  const Result mixed =
      quick_run({"-e", "a::" + ruby, "--max-time", "1ms", "--code", "1.to_s", file});
  CHECK(column(mixed, "executable") == Arguments{"a", "few", "many"});
  CHECK(column(mixed, "baseline") == Arguments{"", "", "few"});
}

TEST_CASE("each form of a benchmark-ips report is a job") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const std::string file = scratch.write("ips.rb", R"ruby(
require 'benchmark/ips'
def work; i = 0; i += 1 while i < 300; end
File.open(__FILE__) do |file|
  Benchmark.ips(time: 100) do |x|
    x.config(warmup: 100)
    x.time = 100
    x.report('string', 'work')
    x.report(:block) { file.closed? ? raise : work }
    x.report('times') { |times| Array.new(20_000) { 1 }; times.times { work } }
    x.report('empty') {}
    x.compare!(order: :baseline)
    x.save!(File.join(__dir__, 'saved'))
  end
end
)ruby");
  const Result result = quick_run({file, "-e", "a::" + ruby + " --yjit"});
  INFO(result.out << result.err);
  REQUIRE(result.status == 0);
  CHECK(column(result, "versus") == Arguments{"", "string", "string", "string"});
  for (const char* form : {"block", "times"})
    CHECK(number(result.cell("a", form), "versus_ratio") == Approx(1).epsilon(0.5));
  // Calling a block takes 20 ns or more.
  CHECK(number(result.cell("a", "empty"), "ns_high") < 10);
  CHECK(scratch.list() == Arguments{"ips.rb"});
}

TEST_CASE("a report is known by its label on each Ruby") {
  NEEDS_RUBY(ruby, "4.0");
  NEEDS_RUBY(old, "2.5");
  const Scratch scratch;
  const std::string file = scratch.write("ips.rb", R"(
gem 'benchmark-ips'
require 'benchmark/ips'
Benchmark.ips do |x|
  x.report('new') { raise if RUBY_VERSION < '3' } if RUBY_VERSION > '3'
  x.report('same') { 1.to_s }
end
Benchmark.ips { |x| x.report('same') { raise 'the second' } }
)");
  const Result result =
      quick_run({file, "-e", "a::" + old, "-e", "b::" + ruby, "--max-time", "1ms"});
  INFO(result.err);
  CHECK(result.cell("a", "new")["status"] == "unsupported");
  CHECK(number(result.cell("b", "same"), "ratio") > 0);
  CHECK(result.cell("b", "same#2")["status"] == "failed");
  CHECK_FALSE(result.cell("b", "same").contains("versus"));
}

TEST_CASE("a script may get benchmark-ips from an inline Gemfile or from a helper") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  scratch.write("helper.rb",
                "require 'benchmark/ips'\ndef time(&it) = Benchmark.ips { _1.report('job', &it) }");
  const Result result =
      quick_run({"-e", "a::" + ruby, "--max-time", "1ms",
                 scratch.write("helped.rb", "require_relative 'helper'\ntime { 1.to_s }"),
                 scratch.write("inline.rb", R"(
require 'bundler/inline'
gemfile { gem 'benchmark-ips' }
Benchmark.ips { |x| x.report('job') { 1.to_s }.report('lazy') { |times| 1.to_s } }
)")});
  INFO(result.err);
  for (const char* job : {"helped/job", "inline/job"})
    CHECK(number(result.cell("a", job), "ns_per_call") > 1);
  CHECK_THAT(result.err, Has("inline/lazy") && Has("does not make them"));
}

TEST_CASE("a script that breaks off says why") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Result result = quick_run(
      {"-e", "a::" + ruby, "--max-time", "1ms",
       scratch.write("early.rb", "require 'benchmark/ips'\nrequire 'no_such_gem'"),
       scratch.write("late.rb", "Benchmark.ips { |x| x.report('job') { 1.to_s } }\nraise 'boom'"),
       scratch.write("own.rb", "def run_benchmark = 1.to_s\nrun_benchmark")});
  CHECK(result.status == 125);
  CHECK_THAT(result.err, Has("no_such_gem") && Has("late broke off") && Has("boom"));
  CHECK(result.cell("a", "late/job")["status"] != "failed");
  CHECK(result.cell("a", "own")["timing"] == "once");
}

TEST_CASE("a ruby-bench benchmark is a job with or without its harness") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  scratch.write("suite/harness/loader.rb", "raise 'its own timing'");
  scratch.write("suite/harness/harness-common.rb", "def helper = 1.to_s");
  const Result result = quick_run(
      {"-e", "a::" + ruby + " --yjit", "--max-time", "1ms",
       scratch.write("exported.rb", cli({"generate", "--as", "ruby-bench"}).out),
       scratch.write("suite/benchmarks/app/benchmark.rb",
                     "require_relative '../../harness/loader'\n"
                     "run_benchmark(10, ractor_args: []) { |given| given ? raise : helper }")});
  INFO(result.err);
  CHECK(result.status == 0);
  CHECK(column(result, "benchmark") == Arguments{"exported", "app"});
  CHECK(column(result, "timing") == Arguments{"warm", "warm"});
}

constexpr std::string_view kShapes = R"(
shapes:
  - name: counting
    bottom: |
      require_relative 'step'
      class C0; def count(x) = x; end
    level: |
      class C%{i} < C%{below}; def count(x) = x < 0 ? 0 : super(x + STEP); end
    call: count(0)
    check: result == %{n}
  - name: wrong
    check: result == 2
  - name: broken
    level: |
      text = <<~OPEN
  - name: flat
    bottom: class C0; def total = 1; end
    call: total
  - name: future
    required_ruby_version: '99'
)";

TEST_CASE("a user's shape is swept with a witness for each depth") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  scratch.write("step.rb", "STEP = 1");
  const std::string file = scratch.write("shapes.yml", kShapes);
  const Result result =
      cli({"run", file, "30", "10", "--shape", "counting", "--precision", "50%", "-e",
           ruby + " --yjit", "--jit-stats", "-o", scratch.path("run.json")});
  INFO(result.err);
  REQUIRE(result.status == 0);
  CHECK_THAT(result.out, Has("cost per level") && !Has("enters fewer"));
  const Record record = parse_record(scratch.read("run.json"), "run.json");
  REQUIRE(record.benchmarks.size() == 1);
  for (const Cell& cell : record.benchmarks[0].cells)
    CHECK((cell.recipes.at(0).witness && cell.jit_counters));

  const Result rest = quick_run(
      {file, "--depths", "2", "-e", ruby, "--filter", "^[^c]", "-o", scratch.path("rest.md")});
  CHECK(column(rest, "status") == Arguments{"failed", "failed", "ok", "unsupported"});
  CHECK_THAT(scratch.read("rest.md"), Has("(flat at depth 2): its call enters fewer"));
  CHECK_THAT(rest.err, Has("wrong answer") && Has("SyntaxError"));
}

TEST_CASE("a user's shape can be profiled and exported and traced") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  scratch.write("step.rb", "STEP = 1");
  const std::string file = scratch.write("shapes.yml", kShapes);
  const Result profile = cli(
      {"profile", "--file", file, "-e", ruby, "--depth", "7", "--count-only", "--format", "csv"});
  INFO(profile.err);
  std::map<std::string, std::string> counts;
  for (const CsvRow& row : profile.csv()) counts[row.at("name")] = row.at("count");
  CHECK(counts["invokesuper"] == "7");
  CHECK(counts["branchunless"] == "7");
  CHECK_THAT(cli({"generate", "--file", file, "--depth", "2"}).out,
             Has("class C2 < C1; def count"));
  CHECK_THAT(cli({"trace", "--file", file, "-a", ruby + " --zjit", "-b",
                  ruby + " --zjit --zjit-num-profiles=0"})
                 .out,
             Has("count"));
}

}  // namespace
}  // namespace supercall::testing
