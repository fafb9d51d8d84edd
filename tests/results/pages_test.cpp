#include "results/run/pages.hpp"

#include <unistd.h>

#include <boost/json/value.hpp>

#include "results/history/history_tables.hpp"
#include "results/model/json.hpp"
#include "results/table/axis.hpp"
#include "results/table/markup.hpp"
#include "tests/results/drawn_record.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/synthetic.hpp"

namespace supercall::testing {
namespace {

// Runs in the page, after its own script. The picture is put there too, through the XML parser.
constexpr std::string_view kProbe = R"js(
const all = (selector, read) => [...document.querySelectorAll(selector)].map(read);
const facts = {overflows: document.documentElement.scrollWidth > innerWidth};
facts.tags = [...new Set(all("body *", it => it.localName))].join(" ");
facts.clipped = all(".scroll", it => it.scrollWidth > it.clientWidth).filter(Boolean).length;
facts.scripts = document.scripts.length;
facts.losses = all("#map td.bad.attached", it => it.textContent).length;
facts.deadLinks = all("a", it => it.hash).filter(it => !document.querySelector(it)).length;
facts.charts = all("svg", it => it).length;
facts.text = document.querySelector("header").textContent + all("section", it => it.textContent);
facts.tips = all(".hover", it => {
  it.dispatchEvent(new PointerEvent("pointermove", {bubbles: true}));
  return document.getElementById("tip").hidden ? "" : document.getElementById("tip").textContent;
}).join("\n\n");
const picture = new DOMParser().parseFromString(all("#picture", it => it.value)[0], "image/svg+xml");
facts.wellFormed = !picture.querySelector("parsererror, script, img");
facts.pictureText = [...picture.querySelectorAll("text")].map(it => it.textContent).join("\n");
document.body.append(picture.documentElement);
facts.outside = all("svg path", it => {
  const inner = it.getBoundingClientRect(), outer = it.ownerSVGElement.getBoundingClientRect();
  return it.getTotalLength() > 0 && (inner.left < outer.left - 1 || inner.right > outer.right + 1 ||
                                     inner.top < outer.top - 1 || inner.bottom > outer.bottom + 1);
}).filter(Boolean).length;
document.documentElement.textContent =
  JSON.stringify(facts).replace(/[<>&\u00a0]/g, it => "\\u" + it.charCodeAt(0).toString(16).padStart(4, 0));
)js";

struct Seen {
  boost::json::object facts;

  [[nodiscard]] std::string text(const char* key) const {
    return facts.at(key).as_string().c_str();
  }
  [[nodiscard]] std::int64_t count(const char* key) const { return facts.at(key).as_int64(); }
};

// What Chromium makes of both pages, after the checks that hold for any record.
Seen browse_pages(const auto& subject, int width) {
  const std::string html = render_html(subject);
  const std::string svg = render_svg(subject);
  for (const char* nonsense : {"nan,", ",nan", "inf,", ",inf", "\"nan", "\"inf", "\x1b"}) {
    CHECK((html + svg).find(nonsense) == std::string::npos);
  }
  const Scratch scratch;
  const std::string page = scratch.write(
      "page.html", fmt::format("{}<textarea id=picture hidden>{}</textarea><script>{{{}}}</script>",
                               html, escape_markup(svg), kProbe));
  Arguments command{"chromium",
                    "--headless",
                    "--disable-gpu",
                    "--disable-background-networking",
                    "--disable-component-update",
                    "--host-resolver-rules=MAP * ~NOTFOUND",
                    "--no-first-run",
                    "--user-data-dir=" + scratch.path("profile"),
                    fmt::format("--window-size={},900", width),
                    "--dump-dom",
                    "file://" + page};
  // Chromium refuses to start as root with its sandbox.
  if (::geteuid() == 0) command.emplace_back("--no-sandbox");
  const Result result =
      run_command({.arguments = command,
                   .environment = {{"HOME", scratch.folder()}, {"TMPDIR", scratch.folder()}}});
  INFO(result.err);
  const std::size_t start = result.out.find("{\"overflows\"");
  REQUIRE(start != std::string::npos);
  const std::string json = result.out.substr(start, result.out.rfind('}') + 1 - start);
  Seen seen{parse_json(json, "the probe").as_object()};
  CHECK(seen.facts.at("wellFormed").as_bool());
  CHECK_FALSE(seen.facts.at("overflows").as_bool());
  CHECK(seen.count("outside") == 0);
  CHECK(seen.count("deadLinks") == 0);
  // The page's own, and the probe.
  CHECK(seen.count("scripts") == 2);
  return seen;
}

Seen browse(const Record& record, int width) { return browse_pages(Analysis(record), width); }

TEST_CASE("pages show every status and give exact values on hover") {
  NEEDS(!find_program("chromium").empty(), "chromium");
  const Seen seen = browse(record_of_every_status(), 1200);
  CHECK(seen.count("charts") == 2);
  for (const char* tip : {"b: < 1.000 ns, too-fast", "b: failed", "b: unsupported",
                          "ns, not-compiled", "depth 6\nb/a: 0.500 [0.", "], slower"}) {
    CHECK_THAT(seen.text("tips"), Has(tip));
  }
  for (const char* text :
       {"it crashed", "def foo = super", "supercall run --seed 42", "cost per level"}) {
    CHECK_THAT(seen.text("text"), Has(text));
  }
  for (const char* text : {"ns per call", "depth of the chain", "too fast", "not compiled"}) {
    CHECK_THAT(seen.text("pictureText"), Has(text));
  }
}

TEST_CASE("pages map the losses of many shapes on a narrow screen") {
  NEEDS(!find_program("chromium").empty(), "chromium");
  const Record record = drawn_record({"a", "b", "c", "d", "e", "f", "g", "h"}, {0, 1, 10, 1000}, 3);
  const Seen seen = browse(record, 500);
  CHECK(seen.count("losses") == 21);
  CHECK(seen.count("charts") == 8);
  CHECK_THAT(seen.text("pictureText"), Has("depth of the chain (log scale)"));
}

TEST_CASE("pages clip no column of three builds at 1300 pixels") {
  NEEDS(!find_program("chromium").empty(), "chromium");
  Record record =
      builds_record({"master", "first-patch", "second-patch"}, {"nojit", "yjit", "zjit"});
  fill(record, {"zsuper", "define-method"}, {2, 5, 50},
       [](const std::string&, const Executable& it, int depth) {
         return (it.has_jit() ? 30.0 : 400.0) * depth *
                (it.build != "master" && depth == 5 ? 1.3 : 1);
       });
  for (Cell& cell : record.benchmarks[0].cells) {
    if (!cell.executable.ends_with("nojit"))
      cell.jit_counters = {
          10, {{"send_fallback_send_without_block_not_optimized_method_type_optimized", 50}}};
  }
  // All allocate alike in the first shape, and not in the second.
  for (Benchmark& benchmark : record.benchmarks) {
    for (Cell& cell : benchmark.cells) {
      const bool more = benchmark.name != "zsuper" && cell.executable.ends_with("nojit");
      for (Sample& sample : cell.samples) sample.objects = sample.calls * (more ? 2 : 1);
    }
  }
  CHECK(browse(record, 1300).count("clipped") == 0);
  CHECK(browse(record, 500).count("clipped") > 0);
}

TEST_CASE("pages of a history draw each cell and mark its change") {
  NEEDS(!find_program("chromium").empty(), "chromium");
  std::vector<Night> nights;
  const int count = GENERATE(1, 20);
  for (int night = 0; night < count; ++night) {
    Record record =
        nightly_record(night, 3, [&](int depth) { return depth == 2 && night > 9 ? 1.5 : 1; }, 1);
    record.benchmarks[0].name = "<img src=x>";
    record.benchmarks[0].cells.back().failure = "it crashed";
    nights.push_back(night_of(record, "file"));
  }
  const Seen seen = browse_pages(History(nights, {}), 1300);
  CHECK(seen.count("charts") == 3);
  CHECK(seen.count("clipped") == 0);
  CHECK_THAT(seen.text("tips"), Has("2027-01-01, r0") && Has("trunk vs fixed: failed"));
  CHECK_THAT(seen.text("pictureText"), Has("<img src=x> at depth 2") && Has("2027-01-0"));
  if (count > 1) CHECK_THAT(seen.text("pictureText"), Has("% time") && Has("r9..r10"));
}

TEST_CASE("pages keep hostile names as text") {
  NEEDS(!find_program("chromium").empty(), "chromium");
  const std::string markup = "</title></svg></pre><script>x()</script><img src=x>\"'&amp;{0}]]>";
  const std::string hostile = markup + "\x1b[31m\xff\xef\xbf\xbf\n" + std::string(300, 'w');
  Record record = drawn_record({"<i>", hostile}, {5}, 2);
  record.command.push_back(hostile);
  record.errors = record.notes = {hostile};
  for (Benchmark& it : record.benchmarks) it.name = it.description = it.source = hostile;
  for (Cell& cell : record.benchmarks.back().cells) cell.depth.reset();
  const Seen seen = browse(record, 500);
  CHECK_THAT(seen.text("text"), Has(markup + "\\e[31m"));
  CHECK_THAT(seen.text("tips"), Has(markup));
  CHECK_THAT(seen.text("pictureText"), Has("<i>"));
  CHECK_THAT(' ' + seen.text("tags") + ' ', !Has(" img ") && !Has(" i "));
}

TEST_CASE("pages of a run in which everything failed say so") {
  Record record = drawn_record({"a"}, {0, 5});
  for (Cell& cell : record.benchmarks.front().cells) cell.failure = "it crashed";
  CHECK_THAT(render_svg(Analysis(record)), Has("Nothing was measured") && Has("it crashed"));
  CHECK_THAT(render_html(Analysis(record)), Has("it crashed") && !Has("<svg"));
}

TEST_CASE("pages of one shape are small") {
  const Record usual = drawn_record({"nojit", "yjit", "zjit"}, depths_below(11));
  CHECK(render_svg(Analysis(usual)).size() < 12'000);
  const Record dense = drawn_record({"nojit", "yjit", "zjit"}, depths_below(500));
  CHECK(render_svg(Analysis(dense)).size() < 100'000);
}

TEST_CASE("chart axes put values and round ticks in their places") {
  const Axis even{Scale::linear, 0, 50, 100, 600};
  CHECK(even.place(10) == Approx(200));
  CHECK(even.ticks(100) == std::vector<double>{0, 10, 20, 30, 40, 50});
  const Axis ratios{Scale::logarithmic, 0.25, 4, 200, 0};
  CHECK(ratios.place(1) == Approx(100));
  CHECK(ratios.place(1e9) == Approx(0).margin(1e-9));
  CHECK(ratios.ticks(40) == std::vector<double>{0.5, 1, 2});
  const Axis depths{Scale::logarithmic_from_zero, 0, 1000, 0, 200};
  CHECK(depths.ticks(44) == std::vector<double>{0, 1, 10, 100, 1000});
}

}  // namespace
}  // namespace supercall::testing
