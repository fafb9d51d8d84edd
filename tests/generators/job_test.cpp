#include <boost/algorithm/string/replace.hpp>

#include "generators/benchmark_file.hpp"
#include "tests/support/catch.hpp"

namespace supercall {
namespace {

std::vector<Job> parse(const std::string& text, const std::string& name = "b.yml") {
  return parse_benchmarks(text, name, "/folder/" + name).jobs;
}

TEST_CASE("a benchmark may be a string or a map or a list") {
  CHECK(parse("benchmark: a.b").at(0).name == "a.b");
  const std::vector<Job> mapped = parse("benchmark:\n  one: 1 + 1\n  two: |\n    x\n    y\n");
  REQUIRE(mapped.size() == 2);
  CHECK(mapped[0].script == "1 + 1");
  CHECK(mapped[1].name == "two");
  CHECK(mapped[1].script == "x\ny\n");

  const std::vector<Job> listed = parse(R"(
prelude: a = 1
teardown: done
loop_count: 1_000
required_ruby_version: 2.7.0
benchmark:
  - a + 1
  - {name: own, prelude: b = 2, script: a + b, required_ruby_version: '3.4', loop_count: 5}
)");
  REQUIRE(listed.size() == 2);
  CHECK(listed[0].needs_ruby == "2.7.0");
  CHECK(listed[1].preludes == std::vector<std::string>{"a = 1", "b = 2"});
  CHECK(listed[1].teardown == "done\n");
  CHECK(listed[1].needs_ruby == "3.4");
}

TEST_CASE("a job takes what it lacks from the one that it merges") {
  const std::vector<Job> jobs = parse(R"(
benchmark:
  - &first {name: one, prelude: a = 1, script: a}
  - &second {<<: *first, name: two, script: a + 1}
  - {name: three, <<: [*second, {teardown: done, prelude: a = 2}]}
)");
  REQUIRE(jobs.size() == 3);
  CHECK(jobs[2].name == "three");
  CHECK(jobs[2].preludes == std::vector<std::string>{"a = 1"});
  CHECK(jobs[2].script == "a + 1");
  CHECK(jobs[2].teardown == "done\n");
  CHECK_THROWS_WITH(parse("benchmark:\n  - &own {<<: *own}"),
                    Has("line 2") && Has("up to 32 maps"));
}

TEST_CASE("a job file from Windows reads as a clean one") {
  const std::string clean =
      "# é\nprelude: |\n  s = <<~T\n    x\n  T\nbenchmark:\n  größe: s.size # n\n";
  const Job job = parse("\xEF\xBB\xBF" + boost::replace_all_copy(clean, "\n", "\r\n")).at(0);
  CHECK(job.name == "größe");
  CHECK(parse(boost::replace_all_copy(clean, "\n", "\r")).at(0).preludes == job.preludes);
  CHECK(parse("# a comment\rwork\r", "a.rb").at(0).script == "# a comment\nwork\n");
  CHECK(job.script == "s.size");
  CHECK(job.preludes == parse(clean).at(0).preludes);
}

TEST_CASE("a bad job file is refused with its line") {
  CHECK_THROWS_WITH(
      parse("benchmark: x\ncontext: []"),
      Has("b.yml: line 2") && Has("'context'") && Has("taken for benchmark-driver's YAML"));
  CHECK_THAT(parse_benchmarks("type: ruby_stdout\nbenchmark: x", "b.yml", "/b.yml").refusal,
             Has("line 1") && Has("'type'"));
  CHECK_THROWS_WITH(parse("prelude: a\nbenchmark:\n  x: [1, 2]"), Has("line 3") && Has("quote it"));
  CHECK_THROWS_WITH(parse("prelude: a\nbenchmark:\n  x: a: b\n"),
                    Has("line 3") && Has("needs quotes"));
  CHECK_THROWS_WITH(parse("benchmark:\n  - name: x"), Has("line 2") && Has("no script"));
  CHECK_THROWS_WITH(parse("benchmark: x\nbenchmark: y"), Has("line 2") && Has("twice"));
  CHECK_THROWS_WITH(parse("benchmark: x\nloop_count: many"), Has("line 2") && Has("number"));
  CHECK_THROWS_WITH(parse("benchmark: x\n---\nbenchmark: y"),
                    Has("line 3") && Has("one YAML document"));
  CHECK_THROWS_WITH(parse("prelude: a"), Has("'benchmark' is missing"));
  CHECK_THROWS_WITH(parse(""), Has("expected a 'benchmark' key"));
}

TEST_CASE("a tab or a wrong encoding is named with its line") {
  CHECK_THROWS_WITH(parse("prelude: a\nbenchmark:\n\tx: a\n"), Has("line 3") && Has("a tab"));
  CHECK_THROWS_WITH(parse("prelude: |\n\ta = 1\nbenchmark: a\n"), Has("line 2") && Has("a tab"));
  CHECK_THROWS_WITH(parse("benchmark:\n  x: a\n\ty: b\n"), Has("line 3") && Has("a tab"));
  CHECK_THROWS_WITH(parse("prelude:\xC2\xA0x\nbenchmark: x"),
                    Has("line 1") && Has("no-break space"));
  CHECK(parse("benchmark: |\n  if a\n  \tb\n  end\n").at(0).script == "if a\n\tb\nend\n");
  CHECK_THROWS_WITH(parse("prelude: a\nbenchmark:\n  x: puts 'caf\xE9'\n"),
                    Has("line 3") && Has("0xE9") && Has("UTF-8"));
  CHECK(parse("# caf\xE9\nbenchmark: a").size() == 1);
  CHECK_THROWS_WITH(parse(std::string("\xFF\xFEp\0 \0001\0", 8), "a.rb"),
                    Has("a.rb: line 1") && Has("UTF-16") && Has("taken for Ruby"));
  CHECK_THROWS_WITH(parse("# nothing\n\n", "a.rb"), Has("no code"));
}

TEST_CASE("a file's ending says what it is and otherwise its text") {
  const auto form = [](const std::string& text, const std::string& name) {
    return parse(text, name).at(0).form;
  };
  CHECK(form("benchmark: x", "stdin") == Form::snippet);
  CHECK(form("# notes\n\nprelude: a\n'benchmark': x", "jobs.txt") == Form::snippet);
  CHECK(form(R"({"benchmark": "x"})", "jobs.json") == Form::snippet);
  CHECK(form("run(\n  prelude: 1)", "stdin") == Form::program);
  CHECK(form("Math::PI", "stdin") == Form::program);
  CHECK(form("x = {\nbenchmark: 1}", "a.RB") == Form::program);
  CHECK(form("require 'benchmark/ips'", "stdin") == Form::suite);
  CHECK(parse("run_benchmark(1) {}", "benchmark.rb").at(0).name == "folder");
  CHECK(parse("1", "so_fasta.rb").at(0).name == "so_fasta");
}

TEST_CASE("a job may be named like an index and run once") {
  const std::vector<Job> jobs = parse(R"(
type: time
loop_count: 1
benchmark:
  - {name: [], script: 'a[0]'}
  - {script: b, loop_count: 10_000}
)");
  CHECK(jobs.at(0).name == "[]");
  CHECK(jobs.at(0).loop_count == 1);
  CHECK(jobs.at(1).loop_count == 10'000);
  CHECK(parse("benchmark:\n  []: a[0]").at(0).name == "[]");
}

TEST_CASE("a context loads its gems as benchmark-driver's does") {
  const std::vector<Context> contexts = parse(R"(
contexts:
  - {gems: {csv: 3.10, json: 2.0.1}, prelude: A = 1}
  - {name: quiet, gems: {csv: 3.0.2}, require: false}
benchmark: x
)")
                                            .at(0)
                                            .contexts;
  REQUIRE(contexts.size() == 2);
  CHECK(contexts[0].name == "csv 3.10");
  CHECK(contexts[0].prelude ==
        "gem \"json\", \"2.0.1\"\nrequire \"json\"\ngem \"csv\", \"3.10\"\nrequire \"csv\"\nA = 1");
  CHECK(contexts[1].prelude == "gem \"csv\", \"3.0.2\"\n");
  CHECK_THROWS_WITH(parse("benchmark: x\ncontexts:\n- prelude: a"), Has("line 3") && Has("'name'"));
  CHECK_THROWS_WITH(parse("benchmark: x\ncontexts: [{name: a}, {name: a}]"), Has("two contexts"));
  CHECK_THROWS_WITH(parse("benchmark: x\ncontexts: [{name: a, require: 3}]"), Has("true or false"));
}

TEST_CASE("aliases and nesting cannot blow a job file up") {
  std::string repeated = "prelude: &big " + std::string(1 << 20, 'x') + "\nbenchmark:\n";
  for (int job = 0; job < 1000; ++job) repeated += "  - *big\n";
  CHECK_THROWS_WITH(parse(repeated), Has("64 MiB"));
  CHECK_THROWS_AS(parse("benchmark: " + std::string(100'000, '[')), BenchmarkFileError);
}

}  // namespace
}  // namespace supercall
