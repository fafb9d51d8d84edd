#include "results/run/conclusion.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "results/run/formats.hpp"
#include "results/run/pages.hpp"
#include "results/text/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/synthetic.hpp"

namespace supercall::testing {
namespace {

using Names = std::vector<std::string>;
using Speed = std::function<double(const std::string& shape, int depth)>;

std::string concluded(const Record& record, const Terminal& terminal = {}) {
  return render_terminal({.conclusion = conclude(Analysis(record), terminal)}, terminal);
}

Record patched(const Names& shapes, const std::vector<int>& depths, const Speed& speed,
               double noise = 0.005, std::uint64_t seed = 1) {
  Record record = builds_record({"old", "new"}, {kNoJit});
  fill(
      record, shapes, depths,
      [&](const std::string& shape, const Executable& it, int depth) {
        return 30.0 * (depth + 1) / (it.build == "new" ? speed(shape, depth) : 1);
      },
      noise, seed);
  return record;
}

Names many_shapes(int count) {
  Names shapes;
  while (std::ssize(shapes) < count) shapes.push_back(fmt::format("shape{}", shapes.size()));
  return shapes;
}

TEST_CASE("no difference is found only within five percent") {
  CHECK(verdict_of({10.18, 0.38, 265.95}) == Verdict::inconclusive);
  CHECK(verdict_of({1.0, 0.951, 1.049}) == Verdict::no_difference);
  CHECK(verdict_of({1.0, 0.949, 1.02}) == Verdict::inconclusive);
  CHECK(verdict_of({1.03, 1.0, 1.06}) == Verdict::inconclusive);
  CHECK(verdict_of({1.0}) == Verdict::inconclusive);
  CHECK(verdict_of({.low = 0.9}) == Verdict::inconclusive);
  CHECK(verdict_of({}) == Verdict::none);
}

TEST_CASE("the conclusion ranks changes over all depths and lists the rest") {
  Record record = patched({"same", "small", "shallow", "gain", "broken"}, {1, 5, 20, 50},
                          [](const std::string& shape, int depth) {
                            if (shape == "shallow") return depth < 50 ? 0.7 : 1.0;
                            return std::map<std::string, double>{
                                {"small", 0.93}, {"gain", 1.25}, {"same", 1}, {"broken", 1}}
                                .at(shape);
                          });
  for (Cell& cell : record.benchmarks.back().cells) cell.failure = "it crashed";
  record.fail_if_slower = 0.03;
  const std::string text = concluded(record);
  INFO(text);
  const std::vector<std::string_view> lines = split(text, '\n');
  CHECK(lines[0] ==
        "Conclusion: new/nojit against old/nojit: slower in 2 of 5 comparisons, faster in 1, not "
        "compared in 1, no difference found in 1");
  CHECK(lines[1].starts_with("- gate: failed: 7 cells more than 3% slower; the worst is shallow"));
  CHECK(lines[2].starts_with("- slower: shallow: 0.76"));
  CHECK_THAT(std::string(lines[2]), Has("over depths 1-50 (0.70 to 1.00), 31% more time"));
  CHECK(lines[3].starts_with("- slower: small: 0.9"));
  CHECK(lines[4].ends_with("20% less time"));
  CHECK(lines[5].starts_with("- no difference found: same"));
  CHECK(lines[6] == "- failed: broken");
}

TEST_CASE("a change at one depth is called that") {
  const auto with = [](const std::map<int, double>& speeds) {
    return concluded(patched({"zsuper"}, {4, 5, 6},
                             [&](const std::string&, int depth) { return speeds.at(depth); }));
  };
  CHECK_THAT(with({{4, 0.93}, {5, 0.77}, {6, 0.99}}),
             Has("- slower at depth 5 only: zsuper: 0.7") && Has("- slower, but far less: ") &&
                 Has("at the other depths"));
  CHECK_THAT(with({{4, 1}, {5, 1}, {6, 1.2}}),
             Has("faster at depth 6 only") && !Has("no difference"));
  CHECK_THAT(with({{4, 0.8}, {5, 0.77}, {6, 0.82}}), !Has("only") && Has("over depths 4-6"));
  // These cancel in the mean.
  CHECK_THAT(with({{4, 0.8}, {5, 1}, {6, 1.25}}),
             Has("slower at depth 4") && Has("faster at depth 6") && !Has("no difference"));
}

TEST_CASE("a depth that has probably moved is named though it is not sure") {
  Record record =
      patched(many_shapes(40), {2, 5, 10, 20, 50}, [](const std::string&, int) { return 1; });
  record.benchmarks[30].cells[7] = cell_costing("new/nojit", 20, {700, 740, 780, 820});
  CHECK_THAT(concluded(record),
             Has("inconclusive: shape30") && Has("(probably 0.8") && Has(" at depth 20)"));
}

TEST_CASE("the headline counts a comparison for each way that it went") {
  const Record record =
      patched({"both", "same"}, {4, 5, 6}, [](const std::string& name, int depth) {
        return name == "same" ? 1 : std::map<int, double>{{4, 0.8}, {5, 1}, {6, 1.25}}.at(depth);
      });
  CHECK_THAT(concluded(record),
             Has("slower in 1 of 2 comparisons, faster in 1, no difference found in 1"));
}

TEST_CASE("equal builds seldom get a change and noisy ones are inconclusive") {
  const Speed same = [](const std::string&, int) { return 1; };
  int alarms = 0;
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    const std::string text =
        concluded(patched(many_shapes(25), {0, 5, 10, 20, 35, 50}, same, 0.02, seed));
    alarms += text.find("slower") != std::string::npos || text.find("faster") != std::string::npos
                  ? 1
                  : 0;
  }
  CHECK(alarms == 0);
  CHECK_THAT(concluded(patched({"zsuper"}, {5, 50}, same, 0.2)), Has("old/nojit: inconclusive"));
}

TEST_CASE("the conclusion says whether the controls moved") {
  const auto with = [](double shape, double control) {
    return concluded(patched({"zsuper", "direct"}, {2, 20}, [&](const std::string& name, int) {
      return name == "direct" ? control : shape;
    }));
  };
  CHECK_THAT(with(0.9, 0.9), Has("controls without super moved as well") &&
                                 Has("code layout for changes up to theirs: direct 0.90"));
  CHECK_THAT(with(0.9, 1), Has("controls without super did not move"));
  CHECK_THAT(with(0.9, 1.1), Has("controls without super moved the other way"));
  CHECK_THAT(with(1, 1), !Has("controls"));
  const Record at_one_depth =
      patched({"zsuper", "direct"}, {2, 10, 20}, [](const std::string& name, int depth) {
        if (name == "zsuper") return 0.9;
        return depth == 10 ? 1.3 : 1;
      });
  CHECK_THAT(concluded(at_one_depth), Has("moved, but not where") && !Has("did not move"));
}

TEST_CASE("a JIT is shown at a shallow and a deep depth with its reasons by time lost") {
  Record record = builds_record({"ruby"}, {"nojit", "yjit"});
  fill(
      record, {"often", "costly", "fine"}, {0, 2, 50},
      [](const std::string& shape, const Executable& it, int depth) {
        const double deep =
            std::map<std::string, double>{{"often", 1.2}, {"costly", 3}, {"fine", 0.1}}.at(shape);
        return 20.0 * (depth + 1) * (!it.has_jit() ? 1 : std::min(deep, depth == 50 ? deep : 0.5));
      },
      0.0001);
  record.benchmarks[0].cells.back().jit_counters = {100, {{"invokesuper_kw_splat", 9000}}};
  record.benchmarks[1].cells.back().jit_counters = {100, {{"invokesuper_refinement", 100}}};
  const std::string text = concluded(record);
  CHECK_THAT(text, Has("- slower at depth 50: costly: 2.000 [") && Has("] at depth 2, 0.333 [") &&
                       Has("0 slower and 3 faster at depth 2; 2 slower and 1 faster at depth 50"));
  CHECK_THAT(text, Has("yjit loses 2.04 us to the interpreter on costly: invokesuper_refinement\n- "
                       "yjit loses 204 ns"));
}

TEST_CASE("builds that were compiled differently are pointed out") {
  Record record = patched({"zsuper"}, {5}, [](const std::string&, int) { return 1; });
  for (Executable& it : record.executables) {
    it.compiler = "gcc 13";
    it.compiler_flags = {"-O3"};
  }
  CHECK_THAT(concluded(record), !Has("compiled"));
  record.executables[1].compiler_flags = {"-O2"};
  CHECK_THAT(concluded(record), Has("new with -O2; old with -O3."));
  record.executables[1].compiler = "clang 19";
  CHECK_THAT(concluded(record), Has("new with clang 19 and -O2; old with gcc 13 and -O3."));
}

TEST_CASE("the conclusion keeps to 25 lines and ends the terminal and begins the pages") {
  const auto builds = GENERATE(Names{"a"}, Names{"a", "b", "c"},
                               Names{"a", "b", "c", "d", "e", "f", "g", "h", "i"});
  Record record = builds_record(builds, {"nojit", "yjit", "zjit"});
  std::mt19937_64 random(1);
  fill(record, many_shapes(25), {2, 5, 50},
       [&](auto&&...) { return 100 + (random() % 3 == 0 ? random() % 60 : 0); });
  record.fail_if_slower = 0.03;
  const Analysis analysis(record);
  for (const Terminal terminal : {Terminal{}, Terminal{120}, Terminal{80}}) {
    const std::string out = render_terminal(run_document(analysis, {terminal}), terminal);
    const std::string ending = out.substr(out.find("\nConclusion: ") + 1);
    CHECK(std::ranges::count(ending, '\n') <= 25);
    CHECK_THAT(ending, Has("- gate: failed") && Has("- slower") && Has("- faster") && !Has("\n\n"));
    CHECK_THAT(out, !Has("shape3: a chain") && Has("--tables"));
  }
  CHECK_THAT(render_terminal(run_document(analysis, {.all_tables = true}), {}),
             Has("shape3: a chain"));
  const std::string markdown =
      std::ranges::find(run_formats(), "markdown", &Format::name)->render(analysis, {});
  CHECK(markdown.starts_with("### Conclusion: "));
  CHECK(std::ranges::count(markdown.substr(0, markdown.find("\n\n")), '\n') < 25);
  CHECK_THAT(render_html(analysis), Has("</h1>\n<section id=\"conclusion\">"));
}

}  // namespace
}  // namespace supercall::testing
