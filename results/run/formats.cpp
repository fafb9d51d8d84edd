#include "results/run/formats.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "results/run/build_notes.hpp"
#include "results/run/conclusion.hpp"
#include "results/run/event_tables.hpp"
#include "results/run/gbench.hpp"
#include "results/run/pages.hpp"
#include "results/run/run_data.hpp"
#include "results/run/run_notes.hpp"
#include "results/run/run_tables.hpp"
#include "results/run/summary.hpp"
#include "results/run/versus.hpp"
#include "results/table/markup.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

// The tables of more shapes than this bury their summary.
constexpr std::ptrdiff_t kFewShapes = 3;

// Without the tables.
Document frame(const Analysis& analysis, const Terminal& terminal) {
  Document document{.preamble = describe_builds(*analysis.record),
                    .notes = run_notes(analysis),
                    .conclusion = conclude(analysis, terminal)};
  drop_repeated_notes(document);
  return document;
}

std::string table(const Analysis& analysis, const View& view) {
  return render_terminal(run_document(analysis, view), view.terminal);
}

// With several shapes the summary leads and each shape is folded, or it would bury a pull request.
std::string markdown(const Analysis& analysis) {
  Document document = frame(analysis, {});
  document.tables = summary_tables(analysis);
  if (document.tables.empty()) return render_markdown(run_document(analysis));
  std::string out = render_markdown(document);
  for (const Section& section : sections(analysis)) {
    std::vector<Table> tables = section_tables(analysis, section);
    tables.front().title.clear();
    out += fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n",
                       escape_markup(printable(section.shape ? section.title : "jobs")),
                       render_markdown({.tables = tables}));
  }
  return out;
}

std::string csv(const Analysis& analysis) { return render_csv(cell_table(analysis)); }

template <std::string (*render)(const Analysis&)>
std::string anywhere(const Analysis& analysis, const View& /*view*/) {
  return render(analysis);
}

constexpr std::array kFormats{
    Format{"table", "", table},
    Format{"markdown", ".md", anywhere<markdown>},
    Format{"csv", ".csv", anywhere<csv>},
    Format{"json", ".json", anywhere<render_record>, true},
    Format{"gbench", "", anywhere<render_gbench>},
    Format{"", ".svg", anywhere<render_svg>},
    Format{"", ".html", anywhere<render_html>, true},
};

}  // namespace

Document run_document(const Analysis& analysis, const View& view) {
  Document document = frame(analysis, view.terminal);
  const std::vector<Section> all = sections(analysis);
  // The summary has no perf events.
  const bool folded = !view.all_tables && event_names(*analysis.record).empty() &&
                      std::ranges::count_if(
                          all, [](const Section& it) { return it.shape.has_value(); }) > kFewShapes;
  for (const Section& section : all) {
    if (!folded || !section.shape)
      std::ranges::move(section_tables(analysis, section), std::back_inserter(document.tables));
  }
  std::ranges::move(summary_tables(analysis), std::back_inserter(document.tables));
  if (analysis.benchmarks.size() > 1 && !has_versus(*analysis.record))
    document.notes.emplace_back("--versus NAME compares the benchmarks with each other.");
  if (folded) document.notes.emplace_back("--tables shows each shape at every depth.");
  return document;
}

std::span<const Format> run_formats() { return kFormats; }

}  // namespace supercall
