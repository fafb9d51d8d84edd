#include <fmt/format.h>

#include <filesystem>

#include "results/model/record_file.hpp"
#include "results/text/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/parts.hpp"

// The figures asserted here are far from their bounds: they catch a wrong method, not a slow
// machine.
namespace supercall::testing {
namespace {

TEST_CASE("the sweep measures each JIT of the ruby on PATH") {
  NEEDS_RUBY(ruby, "4.0");
  const Result result =
      quick_run({"20", "10"}, {{"PATH", std::filesystem::path(ruby).parent_path()}});
  INFO(result.out << result.err);
  REQUIRE(result.status == 0);
  CHECK(
      result.out.starts_with("benchmark,depth,executable,status,ns_per_call,ns_low,ns_high,ips,"
                             "ratio,ratio_low,ratio_high,baseline"));
  CHECK(result.csv().size() == 9);
  const CsvRow jit = result.cell("yjit", "10");
  CHECK(jit.at("status") == "ok");
  CHECK(jit.at("baseline") == "nojit");
  CHECK(number(jit, "ratio") > 3);
  CHECK(number(jit, "ratio_low") < number(jit, "ratio"));
  CHECK(number(jit, "ips") == Approx(1e9 / number(jit, "ns_per_call")));
  CHECK(number(jit, "processes") >= 10);
  CHECK(number(result.cell("nojit", "20"), "ns_per_call") >
        1.3 * number(result.cell("nojit", "10"), "ns_per_call"));
  CHECK(result.cell("zjit", "20")["status"] == "ok");
}

TEST_CASE("each Ruby gets the JITs that it really has") {
  const auto [version, names] =
      GENERATE(std::pair("2.5", "nojit"), std::pair("2.6", "nojit"), std::pair("3.1", "nojit yjit"),
               std::pair("3.2", "nojit"), std::pair("3.3", "nojit yjit rjit"),
               std::pair("3.4", "nojit yjit rjit"));
  NEEDS_RUBY(ruby, version);
  const Result result = quick_run({"--ruby", ruby, "--depths", "10"});
  INFO(version << result.out << result.err);
  REQUIRE(result.status == 0);
  std::string measured;
  for (const CsvRow& row : result.csv()) {
    measured += row.at("executable") + ' ';
    CHECK(row.at("status") == "ok");
    // RJIT allocates when it compiles.
    CHECK(number(row, "objects_per_call") < 0.01);
    if (!row.at("baseline").empty()) CHECK(number(row, "ratio") > 1.5);
  }
  CHECK(trim(measured) == names);
  CHECK((result.err.find("has no JIT") != std::string::npos) == (result.csv().size() == 1));
}

TEST_CASE("MJIT is measured when asked for and its wait is announced") {
  NEEDS_RUBY(ruby, "3.1");
  const Scratch scratch;
  const Result result =
      quick_run({"--ruby", ruby, "--jit", "mjit", "--depths", "1", "--max-time", "1s"},
                {{"TMPDIR", scratch.folder()}});
  INFO(result.out << result.err);
  REQUIRE(result.status == 0);
  CHECK_THAT(result.err, Has("not counted against --max-time"));
  CHECK(number(result.cell("mjit", "1"), "ratio") > 0);
  CHECK(number(result.cell("mjit", "1"), "processes") >= 2);
  CHECK(scratch.list().empty());
}

TEST_CASE("a JIT that is absent or broken is an error and never a ratio") {
  NEEDS_RUBY(ruby, "3.2");
  const Result asked = quick_run({"--ruby", ruby, "--jit", "yjit,mjit", "--depths", "5"});
  CHECK(asked.status == 125);
  CHECK(asked.cell("nojit", "5")["status"] == "ok");
  CHECK(asked.cell("yjit", "5")["ratio"].empty());
  CHECK(asked.cell("mjit", "5")["status"] == "failed");
  CHECK_THAT(asked.err, Has("built without yjit") && Has("its C compiler"));

  const Result given =
      quick_run({"-e", fmt::format("a::{0};b::{0} --yjit", ruby), "--depths", "5"});
  CHECK(given.status == 125);
  CHECK(given.cell("b", "5")["status"] == "failed");
  CHECK_THAT(given.err, Has("asks for yjit") && Has("without YJIT"));
}

TEST_CASE("the environment switches no JIT on") {
  NEEDS_RUBY(ruby, "4.0");
  const Environment environment =
      GENERATE(Environment{{"RUBYOPT", "-W0 --yjit"}}, Environment{{"RUBY_YJIT_ENABLE", "1"}},
               Environment{{"RUBYOPT", "--enable=zjit"}});
  const Result build = quick_run({"--ruby", ruby, "--depths", "10"}, environment);
  REQUIRE(build.status == 0);
  CHECK(number(build.cell("yjit", "10"), "ratio") > 3);
  const Result given =
      quick_run({"-e", fmt::format("a::{0};b::env RUBY_YJIT_ENABLE=1 {0}", ruby), "--depths", "10"},
                environment);
  CHECK(number(given.cell("b", "10"), "ratio") > 3);
}

TEST_CASE("the loop is compiled at any call threshold or the cell says not") {
  NEEDS_RUBY(ruby, "4.0");
  const std::string jit = GENERATE("yjit", "zjit");
  const Result result = quick_run(
      {"--depths", "10", "-e",
       fmt::format("{0};1::{0} --{1}-call-threshold=1;5000::{0} --{1}-call-threshold=5000;"
                   "never::{0} --{1}-call-threshold=1000000000",
                   ruby, jit)});
  INFO(result.out << result.err);
  REQUIRE(result.status == 0);
  for (const char* threshold : {"1", "5000"}) {
    CHECK(result.cell(threshold, "10")["status"] == "ok");
    if (jit == "yjit") CHECK(number(result.cell(threshold, "10"), "ratio") > 3);
  }
  CHECK(result.cell("never", "10")["status"] == "not-compiled");
  CHECK(result.cell("never", "10")["ratio"].empty());
}

TEST_CASE("report prints exactly what the run printed") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const std::string record = scratch.path("a run.json");
  const Result run = cli({"run", "15", "5", "--ruby", ruby, "--precision", "30%", "--seed", "42",
                          "-o", record, "-o", scratch.path("run.csv")});
  REQUIRE(run.status == 0);
  CHECK_THAT(run.out, Has("yjit/nojit") && Has("cost per level"));
  CHECK(cli({"report", record}).out == run.out);
  CHECK(cli({"report", record, "--format", "csv"}).out == scratch.read("run.csv"));
  CHECK(cli({"report", record, "--format", "json"}).out == scratch.read("a run.json"));
  CHECK_THAT(scratch.read("a run.json"), Has("\"format_version\": 1") && Has("ns_per_level"));
  const Record saved = parse_record(scratch.read("a run.json"), record);
  CHECK(saved.seed == 42);
  CHECK(saved.executables[1].identity.starts_with("sha256:"));
  CHECK(saved.executables[1].pinned);

  const Result rebased = cli({"report", record, "--baseline", "yjit", "--format", "csv"});
  CHECK(number(rebased.cell("nojit", "10"), "ratio") < 0.4);
  CHECK(cli({"report", record, "--baseline", "nope"}).status == 2);
}

TEST_CASE("the whole catalogue runs and counts its objects") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Result result =
      quick_run({"--ruby", ruby, "--shape", "all", "--depths", "6", "-o", scratch.path("all.md")});
  INFO(result.out << result.err);
  REQUIRE(result.status == 0);
  CHECK(result.csv().size() == 111);
  for (const CsvRow& row : result.csv()) {
    INFO(row.at("benchmark") << ' ' << row.at("executable"));
    CHECK(row.at("status") == "ok");
    const std::map<std::string, double> objects{
        {"zsuper", 0}, {"splat", 7}, {"kwargs", 6}, {"initialize", 1}};
    if (objects.contains(row.at("benchmark"))) {
      CHECK(number(row, "objects_per_call") ==
            Approx(objects.at(row.at("benchmark"))).margin(0.02));
    }
  }
  CHECK_THAT(scratch.read("all.md"), Has("summary") && Has("slower"));
}

TEST_CASE("a shape that a Ruby is too old for is unsupported and the rest go on") {
  NEEDS_RUBY(ruby, "2.5");
  const Result result = quick_run({"--ruby", ruby, "--shape", "all", "--depths", "2"});
  INFO(result.err);
  CHECK(result.status == 0);
  for (const CsvRow& row : result.csv()) {
    const std::string& shape = row.at("benchmark");
    INFO(shape);
    CHECK(row.at("status") ==
          (shape == "forward" || shape == "ruby2-keywords" ? "unsupported" : "ok"));
  }
}

TEST_CASE("slices hold collections with GC on and none with it off") {
  NEEDS_RUBY(ruby, "4.0");
  for (const std::string gc : {"on", "off"}) {
    const Result result = cli({"run", "-e", ruby, "--shape", "splat", "--depths", "20", "--gc", gc,
                               "--precision", "50%", "--format", "json"});
    const Record record = parse_record(result.out, "stdout");
    REQUIRE(record.benchmarks[0].cells[0].samples.size() >= 10);
    for (const Sample& sample : record.benchmarks[0].cells[0].samples)
      CHECK((sample.collections > 0) == (gc == "on"));
  }
}

TEST_CASE("the time limit leaves honest imprecise cells") {
  NEEDS_RUBY(ruby, "4.0");
  const Result result = cli({"run", "--ruby", ruby, "--jit", "yjit", "--depths", "10",
                             "--precision", "0.01%", "--max-time", "100ms", "--format", "csv"});
  CHECK(result.status == 0);
  CHECK(result.cell("yjit", "10")["status"] == "imprecise");
  CHECK(number(result.cell("yjit", "10"), "ratio_high") >
        1.0001 * number(result.cell("yjit", "10"), "ratio"));
}

TEST_CASE("the native floor grows with the depth") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Result result = quick_run({"--ruby", ruby, "--jit", "yjit", "--native", "--depths",
                                   "10,100,600", "-o", scratch.path("run.md")});
  INFO(result.out << result.err);
  REQUIRE(result.status == 0);
  const auto ns = [&](const char* depth) {
    return number(result.cell("native", depth), "ns_per_call");
  };
  CHECK(ns("100") > 4 * ns("10"));
  CHECK(ns("600") > 3 * ns("100"));
  CHECK_THAT(scratch.read("run.md"), Has("native/yjit"));
}

TEST_CASE("each native level really calls the next") {
  NEEDS(!find_program("objdump").empty(), "objdump");
  const Result listing = run_command(
      {{"objdump", "--disassemble", "--demangle", "--no-show-raw-insn", SUPERCALL_PROGRAM}});
  std::map<std::string, std::string> callee;
  std::string function;
  for (const std::string_view line : split(listing.out, '\n')) {
    const std::size_t name = line.rfind("native_l");
    const std::string level(
        name == std::string_view::npos ? "" : line.substr(name, line.find('>', name) + 1 - name));
    if (line.ends_with(">:")) function = level;
    const bool calls = line.find("\tcall") != std::string_view::npos ||
                       line.find("\tbl\t") != std::string_view::npos;
    if (calls && !level.empty()) callee[function] = level;
  }
  for (int level = 1; level < 256; ++level) {
    for (const char* chain : {"native_level", "native_lap"}) {
      REQUIRE(callee[fmt::format("{}<{}>", chain, level)] ==
              fmt::format("{}<{}>", chain, level - 1));
    }
  }
}

}  // namespace
}  // namespace supercall::testing
