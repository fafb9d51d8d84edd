#include <cmath>

#include "results/model/baselines.hpp"
#include "results/model/record_file.hpp"
#include "results/run/conclusion.hpp"
#include "results/run/run_data.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/parts.hpp"
#include "tests/support/simulation.hpp"
#include "tests/support/synthetic.hpp"

namespace supercall::testing {
namespace {

const Comparison& versus(const SimulatedRun& run, std::size_t rival, std::size_t executable = 0) {
  return run.analysis.value().benchmarks.at(rival).front().versus.at(executable);
}

TEST_CASE("equal benchmarks have 1 in their interval 95 times in 100 on a drifting machine") {
  int held = 0;
  constexpr int kRuns = 600;
  for (std::uint64_t seed = 0; seed < kRuns; ++seed) {
    const SimulatedRun run({.models = {{.total_ns = steady(400), .between_processes = 0.03}},
                            .rivals = {1},
                            .slowness =
                                [&](double time) {
                                  return 1.06 + (0.06 * std::sin(time + static_cast<double>(seed)));
                                },
                            .seed = seed});
    const Comparison& it = versus(run, 1);
    REQUIRE((it.paired && it.precise(0.02)));
    held += it.ratio.low <= 1 && it.ratio.high >= 1 ? 1 : 0;
  }
  CHECK(held >= 0.93 * kRuns);
  CHECK(held <= 0.98 * kRuns);
}

TEST_CASE("each of many benchmarks has pairs with the one that it is compared with") {
  const std::vector<double> factors{2, 0.5, 1.1, 3, 4, 5, 6, 7, 8};
  const SimulatedRun run(
      {.models = {{.total_ns = steady(400)},
                  {.name = "b", .total_ns = steady(400), .compiled_at = 30, .speedup = 10}},
       .rivals = factors});
  for (std::size_t at = 0; at < factors.size(); ++at) {
    for (const std::size_t executable : {0U, 1U}) {
      const Comparison& it = versus(run, at + 1, executable);
      CHECK((it.paired && it.count >= 10));
      CHECK(it.ratio.value.value() == Approx(1 / factors[at]).epsilon(0.03));
    }
  }
}

TEST_CASE("the precision is asked of a ratio between benchmarks too") {
  const Model model{.total_ns = steady(400), .between_processes = 0.1};
  const SimulatedRun cut({.models = {model}, .rivals = {2}, .max_time = std::chrono::seconds(4)});
  CHECK_FALSE(versus(cut, 1).precise(0.02));
  CHECK(cut.analysis.value().benchmarks[1][0].costs[0].value().status == Status::imprecise);
  const SimulatedRun whole({.models = {model}, .rivals = {2}, .max_time = std::chrono::hours(1)});
  CHECK(versus(whole, 1).precise(0.02));
  CHECK(whole.cost().status == Status::ok);
}

TEST_CASE("benchmarks get new pairs when the one that they are compared with starts over") {
  // The first witness is twice as quick as any later process.
  const auto total_ns = [](double calls, int process) {
    return calls * (process == 0 ? 200 : 400);
  };
  const SimulatedRun run({.models = {{.total_ns = total_ns}}, .rivals = {2, 2, 2, 2, 2}});
  REQUIRE_THAT(run.notes(), Has("measured again"));
  for (std::size_t rival = 1; rival <= 5; ++rival) {
    CHECK((versus(run, rival).paired && versus(run, rival).count >= 10));
    CHECK(versus(run, rival).ratio.value.value() == Approx(0.5).epsilon(0.03));
  }
}

Record two_shapes(const std::vector<std::string>& builds, const CostOf& cost) {
  Record record = builds_record(builds, {"nojit", "yjit"});
  fill(record, {"direct", "zsuper"}, {2, 20}, cost);
  choose_baselines(record.executables);
  choose_versus(record.benchmarks, "direct");
  return record;
}

double twice_in_the_interpreter(const std::string& shape, const Executable& executable, int depth) {
  if (shape == "direct") return 100;
  return executable.mode == "nojit" || depth == 2 ? 200 : 50;
}

TEST_CASE("a conclusion leads with the benchmarks unless builds are compared") {
  const Record one = two_shapes({"ruby"}, twice_in_the_interpreter);
  CHECK_THAT(conclude(Analysis(one), {}).headline,
             Has("zsuper against direct") && Has("slower on " + one.executables[0].name) &&
                 Has("slower or faster by depth on " + one.executables[1].name));
  const Record two = two_shapes({"master", "patch"}, twice_in_the_interpreter);
  const Conclusion conclusion = conclude(Analysis(two), {});
  CHECK_THAT(conclusion.headline, Has("patch against master"));
  CHECK(std::ranges::any_of(conclusion.lines, [](const Field& it) {
    return it.text.starts_with("zsuper against direct");
  }));
}

TEST_CASE("a record keeps whom a benchmark is compared with when a merge renames that") {
  const Record first = two_shapes({"ruby"}, twice_in_the_interpreter);
  CHECK(parse_record(render_record(Analysis(first)), "file") == first);
  Record second = first;
  second.id = "other";
  for (Benchmark& benchmark : second.benchmarks) benchmark.source += "# edited";
  const Record both = merged({first, second});
  CHECK(both.benchmarks.at(1).versus == "direct");
  CHECK(both.benchmarks.at(3).versus == "direct#2");

  std::string damaged = render_record(Analysis(first));
  damaged.replace(damaged.find("\"direct\""), 8, "\"other\"");
  CHECK_THROWS_WITH(parse_record(damaged, "file"), Has("'versus' is not another"));
}

TEST_CASE("a first call against a warm one is a doubt in the conclusion") {
  Record record = two_shapes({"ruby"}, twice_in_the_interpreter);
  for (Cell& cell : record.benchmarks[1].cells) cell.recipes = {{.once = true}};
  CHECK(std::ranges::any_of(conclude(Analysis(record), {}).lines, [](const Field& it) {
    return it.text.ends_with("only zsuper includes its warm-up.");
  }));
}

TEST_CASE("an edited copy of a shape is compared with the catalogue's") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Result result =
      quick_run({scratch.write("mine.yml", cli({"generate", "--as", "shape"}).out), "--depths",
                 "20", "--versus", "zsuper", "-e", ruby, "-o", scratch.path("run.svg")});
  CHECK(result.csv().at(1).at("benchmark") == "zsuper#2");
  CHECK(number(result.csv().at(1), "versus_ratio") == Approx(1).epsilon(0.3));
  CHECK_THAT(scratch.read("run.svg"), Has("Against zsuper"));
}

TEST_CASE("pieces of code are compared with the first") {
  NEEDS_RUBY(ruby, "4.0");
  const Result result =
      quick_run({"-e", "a::" + ruby, "--prelude", "o = Object.new", "--prelude", "def o.f = 1",
                 "--code", "one::o.f", "--code", "many::o.f; o.f; o.f; o.f; o.f; o.f; o.f; o.f",
                 "--code", "Math::PI.to_s"});
  INFO(result.err);
  REQUIRE(result.status == 0);
  CHECK(result.cell("a", "one")["versus"].empty());
  CHECK(result.cell("a", "Math::PI.to_s")["versus"] == "one");
  const CsvRow many = result.cell("a", "many");
  CHECK(number(many, "versus_high") < 0.5);
  CHECK(number(many, "versus_low") < number(many, "versus_ratio"));
}

TEST_CASE("shapes are compared at each depth whichever depths share processes") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Result result =
      quick_run({"-e", "a::" + ruby, "--shape", "zsuper,kwargs", "--versus", "refinement",
                 "--depths", "10,20", "-o", scratch.path("run.json")});
  INFO(result.err);
  REQUIRE(result.csv().size() == 6);
  for (const CsvRow& row : result.csv()) {
    if (row.at("benchmark") == "zsuper") CHECK(number(row, "versus_ratio") > 2);
  }
  CHECK_THAT(cli({"report", scratch.path("run.json")}).out,
             Has("speed over that of refinement") && !Has("take turns"));
  CHECK_THAT(cli({"report", scratch.path("run.json"), "--versus", "zsuper"}).out,
             Has("slower: kwargs against zsuper"));
  CHECK_THAT(cli({"report", scratch.path("run.json"), "--versus", "direct"}).err,
             Has("no benchmark is named 'direct'") && Has("kwargs"));
}

TEST_CASE("a report says when benchmarks did not take turns") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  quick_run(
      {"-e", ruby, "--shape", "zsuper,kwargs", "--depths", "10", "-o", scratch.path("r.json")});
  CHECK_THAT(cli({"report", scratch.path("r.json"), "--versus", "zsuper"}).out,
             Has("slower: kwargs against zsuper") && Has("kwargs did not take turns with zsuper"));
}

TEST_CASE("a wrong choice of benchmarks says what there is") {
  NEEDS_RUBY(ruby, "4.0");
  const auto refused = [&](Arguments arguments) {
    arguments.insert(arguments.begin(), {"run", "-e", ruby});
    const Result result = cli(arguments);
    CHECK(result.status == 2);
    return result.err;
  };
  CHECK_THAT(refused({"--code", "a::1", "--code", "b::2", "--versus", "c"}), Has("a and b"));
  CHECK_THAT(refused({"--code", "a::1", "--versus", "a"}), Has("no other benchmark"));
  CHECK_THAT(refused({"--code", "a::1", "--filter", "b"}), Has("matches none of a"));
  CHECK_THAT(refused({"--filter", "("}), Has("not a regular expression"));
  CHECK_THAT(refused({"--prelude", "a = 1"}), Has("--prelude is for --code"));
  CHECK_THAT(refused({"--code", "a::"}), Has("has no Ruby"));
  CHECK_THAT(refused({"--code", "1", "--shape", "zsuper"}), Has("not both"));
  CHECK_THAT(refused({"--code", "1", "5"}), Has("no depths"));
  CHECK_THAT(refused({"-e", "puts 'a"}), Has("--code"));
  CHECK_THAT(cli({"run", "-e", "obj.foo(1)"}).err, Has("--code"));
  CHECK_THAT(cli({"run", "-e", "/no/such/ruby"}).err, !Has("--code"));
}

}  // namespace
}  // namespace supercall::testing
