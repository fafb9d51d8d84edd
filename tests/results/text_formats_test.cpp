#include <algorithm>
#include <boost/json/value.hpp>

#include "results/model/json.hpp"
#include "results/run/formats.hpp"
#include "results/run/gbench.hpp"
#include "results/text/text.hpp"
#include "results/text/wrap.hpp"
#include "tests/results/drawn_record.hpp"
#include "tests/support/catch.hpp"

namespace supercall::testing {
namespace {

std::string render_as(std::string_view name, const Record& record, const Terminal& terminal = {}) {
  return std::ranges::find(run_formats(), name, &Format::name)
      ->render(Analysis(record), {terminal});
}

Table one_field(const std::string& text) { return {.columns = {{"h"}}, .rows = {{{text}}}}; }

Table awkward_table() {
  std::string wide;
  for (int count = 0; count < 60; ++count) wide += "名";
  return {.columns = {{"label", true}, {std::string(70, 'H')}, {"", true, true}, {"text", true}},
          .rows = {{{std::string(150, 'L')}, {"1.25 [1.20, 1.30]"}, {"faster"}, {wide}},
                   {{wide}, {"7"}, {}, {std::string(300, 'Q') + " and " + std::string(90, 'Q')}}}};
}

TEST_CASE("on a terminal a row stays on one line and its figures stay whole") {
  for (std::size_t width = 10; width <= 400; ++width) {
    const std::string out = render_terminal({.tables = {awkward_table()}}, {width});
    INFO(out);
    const auto lines_with = [&](const char* text) {
      return std::ranges::count_if(split(out, '\n'),
                                   [&](auto line) { return line.find(text) != std::string::npos; });
    };
    REQUIRE(lines_with("Q") == 1);
    REQUIRE(std::ranges::count(out, 'H') == 70);
    REQUIRE(valid_utf8(out) == out);
    REQUIRE_THAT(out, Has("1.25 [1.20, 1.30]  faster") && Has("Text is"));
    if (width < 40) continue;
    REQUIRE(std::ranges::all_of(split(out, '\n'),
                                [&](auto line) { return display_width(line) <= width; }));
  }
}

TEST_CASE("in a pipe nothing is split or cut") {
  const std::string note(500, 'n');
  const std::string out =
      render_terminal({.tables = {awkward_table()}, .notes = {note + ' ' + note}}, {});
  const std::vector<std::string_view> lines = split(trim(out), '\n');
  REQUIRE(lines.size() == 5);
  CHECK(std::ranges::count(lines[1], 'L') == 150);
  CHECK(std::ranges::count(lines[2], 'Q') == 390);
  CHECK(lines[4].size() == 1001);
}

TEST_CASE("terminal tables align wide characters") {
  const Table table{.columns = {{"job", true}, {"ns"}},
                    .rows = {{{"名前"}, {"1"}}, {{"a"}, {"22"}}}};
  CHECK(render_terminal({.tables = {table}}, {}) == "job   ns\n名前   1\na     22\n");
}

TEST_CASE("terminal colour marks only what is significant") {
  Record record = drawn_record({"a", "b\x1b[2J"}, {5});
  CHECK_THAT(render_as("table", record, {100, true}), Has("\x1b[31mslower") && !Has("\x1b[2J"));
  CHECK_THAT(render_as("table", record), !Has("\x1b"));
  std::vector<Cell>& cells = record.benchmarks.front().cells;
  cells.back().samples = cells.front().samples;
  CHECK_THAT(render_as("table", record, {100, true}), !Has("\x1b"));
}

TEST_CASE("wrapping keeps paths whole in paragraphs and shortens names in the middle") {
  CHECK(paragraph("see /a/very/long/path for it", 10, 2) == "see\n  /a/very/long/path\n  for it\n");
  CHECK(shorten("master-with-a-patch/yjit", 14) == "master-…/yjit");
  CHECK(display_width(shorten("名前名前名前名前名前名前", 11)) <= 11);
}

TEST_CASE("markdown keeps names as text and intervals readable") {
  const auto shown = [](const std::string& text) {
    return std::string(split(render_markdown({.tables = {one_field(text)}}), '\n').at(2));
  };
  CHECK(shown("1.2 [1.1, 1.3] a_b") == "| 1.2 [1.1, 1.3] a_b |");
  CHECK(shown("a|*b* _c_ <i>\n") == R"(| a\|\*b\* \_c\_ \<i> |)");
  CHECK(shown("![1](x) [a]") == R"(| ![1]\(x) \[a] |)");
  CHECK(shown("@ivar #12 a://b") == R"(| @<!---->ivar \#<!---->12 a:<!---->//b |)");
  CHECK(render_markdown({.notes = {"> a", "1. b", "4.0: c", "[1]: d"}}) ==
        "- \\> a\n- 1\\. b\n- 4.0: c\n- [1]\\: d\n");
}

TEST_CASE("markdown of several shapes leads with the summary and folds the rest") {
  const std::string out = render_as("markdown", drawn_record({"a", "b"}, {0, 5}, 2));
  CHECK_THAT(out.substr(0, out.find("<details>")),
             Has("- b: ruby of b") && Has("| shape1 | **0.500 ["));
  CHECK_THAT(out, Has("<details><summary>shape1: a chain</summary>\n\n| n |"));
  CHECK_THAT(render_as("markdown", drawn_record({"a", "b"}, {0, 5})), !Has("<details>"));
}

TEST_CASE("csv fields are never formulas") {
  for (const std::string start : {"=", "+", "-", "@", " =", "\t="}) {
    CHECK(render_csv(one_field(start + "1")).starts_with("h\n'"));
  }
  CHECK(render_csv(one_field("a,\"b\"\n")) == "h\n\"a,\"\"b\"\"\\n\"\n");
  CHECK(render_csv({.columns = {{"h"}}, .rows = {{Field::of(-1.5)}}}) == "h\n-1.5\n");
}

TEST_CASE("gbench has a repetition for each process and no made-up times") {
  const Record record = record_of_every_status();
  const boost::json::value json = parse_json(render_gbench(Analysis(record)), "gbench");
  std::map<std::string, std::vector<boost::json::object>> named;
  for (const boost::json::value& entry : json.at("benchmarks").as_array()) {
    named[entry.at("name").as_string().c_str()].push_back(entry.as_object());
  }
  const auto time = [&](const char* name) {
    return named.at(name).front().at("real_time").to_number<double>();
  };
  REQUIRE(named.at("shape0/b/4").size() == kMinProcesses);
  CHECK(named.at("shape0/b/4").back().at("repetition_index") == kMinProcesses - 1);
  CHECK(time("shape0/b/4_mean") == Approx(100).epsilon(0.003));
  CHECK(time("shape0/b/4_stddev") == Approx(0.2).epsilon(0.1));
  CHECK(named.at("shape0/b/0").size() == 1);
  CHECK(time("shape0/b/0") == kResolutionNs);
  CHECK(named.at("shape0/b/3").front().at("label") == "not-compiled");
  CHECK_FALSE(named.contains("shape0/b/1"));
  CHECK(json.at("context").at("left_out:shape0/b/1") == "failed");
}

}  // namespace
}  // namespace supercall::testing
