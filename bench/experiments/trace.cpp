#include <fmt/format.h>

#include <filesystem>

#include "bench/experiments/experiment.hpp"
#include "generators/trace_programs.hpp"
#include "results/stats/location.hpp"
#include "results/text/text.hpp"
#include "results/text/units.hpp"
#include "tests/support/parts.hpp"

namespace supercall::bench {
namespace {

using testing::Scratch;

struct Traced {
  std::string jit;
  std::string program;
  // What makes it log by itself.
  Arguments flags;

  [[nodiscard]] bool is_jsc() const { return jit == "jsc"; }

  [[nodiscard]] Command trace(const Arguments& more) const {
    Arguments all{"trace", "-a", program, "-b", program, "--jit", jit, "--format", "csv"};
    all.insert(all.end(), more.begin(), more.end());
    return testing::supercall_command(all);
  }

  // For one run of the engine alone.
  [[nodiscard]] Timed alone(const Arguments& more) const {
    Arguments all{program};
    all.insert(all.end(), flags.begin(), flags.end());
    all.insert(all.end(), more.begin(), more.end());
    Timed run = timed({all});
    for (const std::string_view word : words(std::string_view(run.result.out).substr(0, 100))) {
      if (word.starts_with("/tmp/perf-")) std::filesystem::remove(word);
    }
    return run;
  }
};

std::vector<Traced> engines() {
  std::vector<Traced> all{
      {"zjit", ruby(), {"--zjit", "--zjit-dump-hir"}},
      {"yjit", ruby(), {"--yjit", "--yjit-log", "--yjit-perf=codegen"}},
      {"jsc", peer("JSC", "jsc"), {"--useConcurrentJIT=0", "--dumpOptimizationTracing=1"}},
      {"mjit", testing::ruby_path("3.1"), {"--mjit", "--mjit-wait", "--mjit-verbose=1"}}};
  std::erase_if(all, [](const Traced& engine) { return engine.program.empty(); });
  return all;
}

std::string many_methods(const Traced& engine, int count) {
  std::string text = engine.is_jsc() ? "function one() { return 1; }\n" : "def one; 1; end\n";
  for (int at = 0; at < count; ++at) {
    text += engine.is_jsc()
                ? fmt::format("function m{0}(x) {{ return one() + x + {0}; }} drive(m{0});\n", at)
                : fmt::format("def m{0}(x); one + x; end; 40.times {{ m{0}(1) }}\n", at);
  }
  if (engine.is_jsc())
    text += "function drive(m) { noInline(m); for (let i = 0; i < 1000; i++) m(i); }\n";
  return text;
}

// Trace and the engine take turns, so that a change in the machine's speed falls on both.
std::vector<Field> overhead_row(const Traced& engine, const std::string& test,
                                const Arguments& by_trace, const Arguments& directly, int runs) {
  std::vector<double> ours;
  std::vector<double> theirs;
  std::size_t bytes = 0;
  for (int run = 0; run < runs; ++run) {
    ours.push_back(timed(engine.trace(by_trace)).seconds);
    const Timed first = engine.alone(directly);
    theirs.push_back(first.seconds + engine.alone(directly).seconds);
    bytes = first.result.out.size() + first.result.err.size();
  }
  const double added = (median(ours) / median(theirs)) - 1;
  return {{engine.jit},
          {test},
          {format_si(static_cast<double>(bytes))},
          {format_nanoseconds(median(theirs) * 1e9)},
          {format_nanoseconds(median(ours) * 1e9)},
          {fmt::format("{:+.1f}%", added * 100)},
          target_field(added < 0.1)};
}

Document overhead() {
  Table table{
      "Time of `trace`, against its two engine runs one after the other (target: under +10%)",
      {{"engine", true},
       {"test", true},
       {"log bytes"},
       {"engines"},
       {"trace"},
       {"added"},
       {"target", true}}};
  const Scratch scratch;
  for (const Traced& engine : engines()) {
    const bool slow = engine.jit == "mjit";
    const std::string chain =
        scratch.write("chain", engine.is_jsc() ? javascript_trace_program(5)
                                               : ruby_trace_program(catalogue().front(), 5));
    table.rows.push_back(overhead_row(
        engine, "the default chain", {},
        engine.is_jsc() ? Arguments{chain} : Arguments{"--disable-gems", chain}, slow ? 1 : 11));
    if (slow) continue;
    for (const int methods : {10, 100, 1'000}) {
      const std::string file = scratch.write("test", many_methods(engine, methods));
      table.rows.push_back(overhead_row(engine, fmt::format("{} methods", methods),
                                        {"--test", file}, {file}, methods > 100 ? 3 : 7));
    }
  }
  return {.tables = {table}};
}

Document repeatability() {
  constexpr int kRuns = 20;
  Table table{"Traces of equal builds that are empty (target: all)",
              {{"engine", true}, {"depth"}, {"empty"}, {"target", true}}};
  for (const Traced& engine : engines()) {
    // The deeper chain fills several of YJIT's pages.
    for (const std::string& depth : engine.jit == "mjit" ? Arguments{"1"} : Arguments{"5", "200"}) {
      int empty = 0;
      for (int run = 0; run < kRuns; ++run) {
        empty += timed(engine.trace({"--depth", depth})).result.csv().empty() ? 1 : 0;
      }
      table.rows.push_back({{engine.jit},
                            {depth},
                            {fmt::format("{} of {}", empty, kRuns)},
                            target_field(empty == kRuns)});
    }
  }
  return {.tables = {table}};
}

const Experiment kOverhead("trace", "What does trace add to the engines' own time?", overhead);
const Experiment kRepeatability("trace-equal", "Do equal builds trace as equal?", repeatability);

}  // namespace
}  // namespace supercall::bench
