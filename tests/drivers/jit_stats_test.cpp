#include <fmt/format.h>

#include "results/model/counter_families.hpp"
#include "results/model/json.hpp"
#include "results/model/record_file.hpp"
#include "results/run/reasons.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/parts.hpp"

#include <boost/json/object.hpp>

namespace supercall::testing {
namespace {

Result counted_run(const Scratch& scratch, const std::string& file, Arguments arguments) {
  arguments.insert(arguments.end(), {"--jit-stats", "-o", scratch.path(file)});
  return quick_run(arguments);
}

TEST_CASE("jit-stats counts the measured calls and nothing else") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  REQUIRE(counted_run(scratch, "run.json",
                      {"--ruby", ruby, "--shape", "zsuper,kwargs", "--depths", "0,7"})
              .status == 0);
  const Record record = parse_record(scratch.read("run.json"), "run.json");
  for (const Cell& cell : record.benchmarks.front().cells) {
    CAPTURE(cell.executable, cell.depth.value_or(0));
    REQUIRE(cell.jit_counters.has_value() == (cell.executable != kNoJit));
    if (!cell.jit_counters) continue;
    JitCounters counters = *cell.jit_counters;
    CHECK(counters.calls == kCountedCalls);
    const double supers = cell.depth.value_or(0) * static_cast<double>(kCountedCalls);
    CHECK(!counters.values.contains("compile_time_ns"));
    if (cell.executable == "zjit") {
      CHECK(counters.values["dynamic_send_count"] == supers);
      // By the disassembly. At depth 0 ZJIT inlines the method, and with it two instructions.
      const double inlined = 2 * counters.values["inline_iseq_optimized_send_count"];
      CHECK(counters.values["zjit_insn_count"] + inlined == (3 * supers) + (13 * kCountedCalls));
    } else {
      CHECK(counters.values["num_send_iseq"] == supers + kCountedCalls);
    }
  }
  CHECK_THAT(cli({"report", scratch.path("run.json")}).out,
             Has("invokesuper is not specialised, 7 dynamic sends per call") &&
                 Has("invokesuper_kw_splat, 7 dynamic sends per call") &&
                 Has("each shape's main fallback"));
}

TEST_CASE("jit-stats records diff as equal or not with an interval") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const std::string first = scratch.path("first.json");
  const std::string second = scratch.path("second.json");
  const Arguments builds{"-e",       "a::" + ruby + " --zjit",
                         "--depths", "5",
                         "-e",       "b::" + ruby + " --zjit --zjit-num-profiles=0"};
  REQUIRE(counted_run(scratch, "first.json", builds).status == 0);
  REQUIRE(counted_run(scratch, "second.json", builds).status == 0);

  CHECK_THAT(cli({"diff", first}).out, Has("speed vs a") && Has("]  ") && !Has("separate runs"));
  CHECK_THAT(cli({"diff", first, "--format", "csv"}).out,
             Has("zsuper,5,sends,dynamic_send_count,b,12000,"));
  CHECK_THAT(cli({"diff", second, "--against", first, "--all"}).out,
             Has("No counter moved") && Has("separate runs"));

  // The same behaviour over half the calls, taking twice the time.
  Record changed = parse_record(scratch.read("first.json"), first);
  for (Cell& cell : changed.benchmarks.front().cells) {
    JitCounters counters = cell.jit_counters.value_or(JitCounters{});
    counters.calls /= 2;
    for (auto& [key, value] : counters.values) value /= 2;
    cell.jit_counters = counters;
    for (Sample& sample : cell.samples) {
      for (std::int64_t& time : sample.call_ns) time *= 2;
      for (std::int64_t& time : sample.empty_ns) time *= 2;
    }
  }
  scratch.write("second.json", write_json(record_to_json(changed)));
  CHECK_THAT(cli({"diff", second, "--against", first}).out,
             Has("No counter moved") && Has("counted over 1200 calls") && Has(" 0.500 [") &&
                 !Has("[0.500, 0.500]"));
}

TEST_CASE("jit-stats reads RJIT and a job under YJIT") {
  NEEDS_RUBY(ruby, "3.4");
  const Scratch scratch;
  const std::string job = scratch.write("job.yml", R"(
prelude: |
  class A; def foo(a:) = a; end
  class B < A; def foo(a:) = super; end
  b = B.new
benchmark: {keywords: 'b.foo(a: 1)'}
)");
  REQUIRE(counted_run(scratch, "run.json",
                      {"-e", ruby + " --yjit", "-e", ruby + " --rjit", "--file", job})
              .status == 0);
  CHECK_THAT(cli({"report", scratch.path("run.json")}).out,
             Has("invokesuper_kw_splat, 1 dynamic send per call") && Has("1 side exit per call"));
}

TEST_CASE("jit-stats says when there is nothing to count") {
  NEEDS_RUBY(ruby, "3.1");
  const Scratch scratch;
  const auto [flag, note] = GENERATE(table<std::string, std::string>(
      {{"", "nothing to count"}, {" --yjit", "cannot read counters from Ruby 3.1"}}));
  REQUIRE(counted_run(scratch, "run.json", {"-e", ruby + flag, "--depths", "5"}).status == 0);
  CHECK_THAT(scratch.read("run.json"), Has(note));
}

TEST_CASE("jit-stats that fails keeps the timings") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const std::string wrapper = scratch.script(
      "ruby", fmt::format("case \"$*\" in *stats*) echo no counters here >&2; exit 1;; esac\n"
                          "exec '{}' \"$@\"",
                          ruby));
  const Result result =
      counted_run(scratch, "run.json", {"-e", "z::" + wrapper + " --zjit", "--depths", "5"});
  CHECK(result.status == 125);
  CHECK_THAT(result.err, Has("--jit-stats failed on zsuper: z: ") && Has("no counters here"));
  CHECK(number(result.cell("z", "5"), "ns_per_call") > 0);
}

TEST_CASE("jit-stats names the commonest reason with its detail") {
  CHECK(main_reason("zjit", {1000, {{"send_count", 9000}}}).text ==
        "no fallback, exit or invalidation");
  CHECK(main_reason("zjit", {1000,
                             {{"exit_unhandled_yarv_insn", 2500},
                              {"unhandled_yarv_insn_once", 2500},
                              {"send_fallback_send_polymorphic", 1000}}})
            .text == "exit_unhandled_yarv_insn (once), 2.50 side exits per call");
  CHECK(main_reason("yjit", {1000, {{"exit_send", 1}, {"guard_send_not_string", 1}}}).text ==
        "guard_send_not_string, 1 side exit in 1000 calls");
}

TEST_CASE("an invalidation outranks many fallbacks unless it is rare") {
  const auto cause = [](double invalidations) {
    return main_reason("yjit", {1000,
                                {{"invokesuper_kw_splat", 20'000},
                                 {"invalidate_method_lookup", invalidations}}})
        .cause;
  };
  CHECK(cause(1000) == "invalidate_method_lookup");
  CHECK(cause(1) == "invokesuper_kw_splat");
  CHECK(main_reason("zjit", {1000, {{"compiled_iseq_count", 500}}}).text ==
        "code keeps being compiled, 0.500 recompilations per call");
}

TEST_CASE("jit-stats sees a loop that is invalidated on every call") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const std::string job = scratch.write("job.yml", R"yml(
prelude: |
  K = 1
  def k = K
  def again = (Object.send(:remove_const, :K); Object.const_set(:K, 1))
benchmark: {churn: 'again; k'}
)yml");
  counted_run(scratch, "run.json", {"-e", ruby + " --yjit", "--file", job, "--max-time", "2s"});
  CHECK_THAT(cli({"report", scratch.path("run.json")}).out,
             Has("invalidate_constant_ic_fill, 1 invalidation per call, 1 recompilation per call"));
}

}  // namespace
}  // namespace supercall::testing
