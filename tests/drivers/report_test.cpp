#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>

#include "results/model/json.hpp"
#include "results/run/run_data.hpp"
#include "results/text/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/parts.hpp"
#include "tests/support/synthetic.hpp"

namespace supercall::testing {
namespace {

std::string save(const Scratch& scratch, const std::string& name, const Record& record) {
  return scratch.write(name, render_record(Analysis(record)));
}

TEST_CASE("no output of a real run holds a secret") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const std::string command = "env TOKEN=s3cret RUBY_GC_HEAP_FREE_SLOTS=5000 " + ruby;
  Arguments arguments{"--depths", "5",     "-v",         "-e",   ruby + ";TOKEN=s3cret ruby",
                      "-e",       command, "--baseline", command};
  for (const char* file : {"r.json", "r.html", "r.svg", "r.md", "r.csv"})
    arguments.insert(arguments.end(), {"-o", scratch.path(file)});
  const Result run = quick_run(arguments, {{"OTHER", "s3cret"}, {"RUBY_API_KEY", "s3cret"}});
  CHECK(run.status == 125);
  CHECK(number(run.cell(ruby, "5"), "ratio") > 0);
  std::string all =
      run.out + run.err + cli({"report", scratch.path("r.json"), "--format", "gbench"}).out;
  for (const std::string& file : scratch.list()) all += scratch.read(file);
  for (const Arguments& other :
       {Arguments{"trace", "-a", command, "-b", command, "--jit", "zjit", "-v"},
        {"profile", "-e", command, "--count-only", "-v"},
        {"run", "-e", "env TOKEN='s3cret ruby"},
        {"run", "-e", "env", "TOKEN=s3cret", "ruby"},
        {"run", "--rubyy=" + command},
        {"report", scratch.path("r.json"), "--baseline", command}}) {
    const Result result = cli(other, {{"RUBY_API_KEY", "s3cret"}});
    CHECK_THAT(result.out + result.err, Has("TOKEN=..."));
    all += result.out + result.err;
  }
  CHECK_THAT(all, !Has("s3cret") && Has("\"RUBY_GC_HEAP_FREE_SLOTS\":\"5000\""));
}

TEST_CASE("real runs are not pooled when the environment or a library differed") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const std::string job =
      scratch.write("job.yml", "prelude: require_relative 'lib'\nbenchmark: {work: work}\n");
  const auto run = [&](const std::string& name, const Environment& environment) {
    REQUIRE(quick_run({"-e", "r::" + ruby, "--file", job, "-o", scratch.path(name)}, environment)
                .status == 0);
    return scratch.path(name);
  };
  scratch.write("lib.rb", "def work = 3.times {}");
  const std::string first = run("first.json", {});
  CHECK_THAT(cli({"report", first, run("tuned.json", {{"RUBYOPT", "-W0"}})}).out,
             Has("r@first and r@tuned are not pooled: RUBYOPT differs"));
  scratch.write("lib.rb", "def work = 300.times {}");
  const Result result = cli({"report", first, run("changed.json", {}), "--fail-if-slower", "5%"});
  CHECK_THAT(result.out, Has("the libraries that work requires differ") &&
                             Has("r@changed against r@first: slower"));
  CHECK(result.status == 1);
}

TEST_CASE("report gates a saved run and diff reads a cell as report does") {
  const Scratch scratch;
  Record record = builds_record({"a", "b"}, {"nojit", "yjit"});
  fill(record, {"zsuper"}, {5}, [](const std::string&, const Executable& it, int) {
    return it.name == "b/yjit" ? 120 : 100;
  });
  const std::string file = save(scratch, "run.json", record);
  CHECK(cli({"report", file}).status == 0);
  CHECK(cli({"report", file, "--fail-if-slower", "5%"}).status == 1);
  CHECK(cli({"report", file, "--fail-if-slower", "20%"}).status == 125);
  const Result passed = cli({"report", file, "--fail-if-slower", "5%", "--baseline", "b"});
  CHECK(passed.status == 0);
  CHECK_THAT(passed.out, Has("gate: passed") && Has("12 processes a cell can miss"));

  const std::string report = cli({"report", file}).out;
  const std::string change =
      report.substr(report.find(" 0.8", report.find("ratios between")),
                    std::string_view(" 0.833 [0.825, 0.841]  slower").size());
  const std::string diff = cli({"diff", file}).out;
  CHECK_THAT(diff.substr(diff.find("speed vs a/yjit")), Has(change));
  CHECK_THAT(diff.substr(0, diff.find("speed vs a/yjit")), Has("speed vs a/nojit") && !Has(change));
}

TEST_CASE("history reads a folder as a nightly job leaves it") {
  const Scratch scratch;
  for (int night = 0; night < 14; ++night) {
    save(scratch, fmt::format("nights/{:02}.json", night),
         nightly_record(
             night, 2, [&](int depth) { return depth == 2 && night == 13 ? 1.2 : 1; }, 1));
  }
  scratch.write("nights/README.md", "notes");
  scratch.write("nights/zz-package.json", "{}");
  scratch.write("nights/03b.json", scratch.read("nights/03.json").substr(0, 500));
  const std::string folder = scratch.path("nights");
  const Result result = cli({"history", folder, "--format", "csv", "--fail-if-slower", "5%", "-o",
                             scratch.path("h.svg"), "-o", scratch.path("h.csv")});
  CHECK(result.status == 1);
  CHECK(result.out.starts_with(
      "benchmark,depth,executable,date,revision,ns_per_call,ratio,change_pct,"));
  CHECK(result.out == scratch.read("h.csv"));
  CHECK_THAT(result.err, Has("03b.json") && Has("zz-package.json") && !Has("README"));
  CHECK_THAT(scratch.read("h.svg"), Has("r12..r13") && Has("% time"));
  const std::vector<CsvRow> rows = result.csv();
  REQUIRE(rows.size() == 56);
  CHECK(std::ranges::count_if(rows,
                              [](const CsvRow& it) { return !it.at("change_pct").empty(); }) == 1);
  CHECK(number(rows.back(), "change_pct") == Approx(20).margin(2));
  CHECK(rows.back().at("date") + ' ' + rows.back().at("revision") == "2027-01-14 r13");
  CHECK(parse_json(cli({"history", folder, "--format", "json"}).out, "out").as_array().size() ==
        56);

  scratch.write("nights/13.json", scratch.read("nights/13.json").substr(0, 500));
  CHECK(cli({"history", folder}).status == 0);
  CHECK(cli({"history", folder, "--fail-if-slower", "5%"}).status == 125);
  CHECK(cli({"history", scratch.path("none")}).status == 2);
  CHECK(cli({"history", scratch.path("nights/README.md")}).status == 2);
}

}  // namespace
}  // namespace supercall::testing
