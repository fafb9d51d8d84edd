#include "generators/job.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "tests/support/catch.hpp"

namespace supercall {
namespace {

std::vector<Job> parse(const std::string& yaml) { return parse_jobs(yaml, "b.yml"); }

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
  CHECK(listed[1].prelude == "a = 1\nb = 2\n");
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
  CHECK(jobs[2].prelude == "a = 1\n");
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
  CHECK(job.script == "s.size");
  CHECK(job.prelude == parse(clean).at(0).prelude);
}

TEST_CASE("a bad job file is refused with its line") {
  CHECK_THROWS_WITH(parse("benchmark: x\ncontexts: []"), Has("b.yml: line 2") && Has("'contexts'"));
  CHECK_THROWS_WITH(parse("type: ruby_stdout\nbenchmark: x"), Has("line 1") && Has("'type'"));
  CHECK_THROWS_WITH(parse("prelude: a\nbenchmark:\n  x: [1, 2]"), Has("line 3") && Has("quote it"));
  CHECK_THROWS_WITH(parse("prelude: a\nbenchmark:\n  x: a: b\n"), Has("line 3"));
  CHECK_THROWS_WITH(parse("benchmark:\n  - name: x"), Has("line 2") && Has("no script"));
  CHECK_THROWS_WITH(parse("benchmark: x\nbenchmark: y"), Has("line 2") && Has("twice"));
  CHECK_THROWS_WITH(parse("benchmark: x\nloop_count: many"), Has("line 2") && Has("number"));
  CHECK_THROWS_WITH(parse("benchmark: x\n---\nbenchmark: y"),
                    Has("line 3") && Has("one YAML document"));
  CHECK_THROWS_WITH(parse("prelude: a"), Has("'benchmark' is missing"));
  CHECK_THROWS_WITH(parse(""), Has("expected benchmark-driver's YAML"));
}

TEST_CASE("aliases and nesting cannot blow a job file up") {
  std::string repeated = "prelude: &big " + std::string(1 << 20, 'x') + "\nbenchmark:\n";
  for (int job = 0; job < 1000; ++job) repeated += "  - *big\n";
  CHECK_THROWS_WITH(parse(repeated), Has("64 MiB"));
  CHECK_THROWS_AS(parse("benchmark: " + std::string(100'000, '[')), JobFileError);
}

}  // namespace
}  // namespace supercall
