#include "results/run/formats.hpp"

#include <fmt/format.h>

#include <array>

#include "results/run/gbench.hpp"
#include "results/run/pages.hpp"
#include "results/run/reason_table.hpp"
#include "results/run/run_data.hpp"
#include "results/run/run_notes.hpp"
#include "results/run/run_tables.hpp"
#include "results/table/markup.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

std::string table(const Analysis& analysis, const Terminal& terminal) {
  return render_terminal(run_document(analysis), terminal);
}

// With several shapes the summary leads and each shape is folded, or it would bury a pull request.
std::string markdown(const Analysis& analysis) {
  const Table summary = summary_table(analysis);
  if (summary.rows.empty()) return render_markdown(run_document(analysis));
  std::string out =
      render_markdown({describe_builds(*analysis.record), {summary}, run_notes(analysis)});
  const auto fold = [&](const std::string& title, std::vector<Table> tables) {
    tables.front().title.clear();
    out += fmt::format("\n<details><summary>{}</summary>\n\n{}\n</details>\n",
                       escape_markup(printable(title)), render_markdown({.tables = tables}));
  };
  if (const Table reasons = reason_summary(analysis); !reasons.rows.empty()) {
    fold(reasons.title, {reasons});
  }
  for (const Section& section : sections(analysis)) {
    fold(section.shape ? section.title : "jobs", section_tables(analysis, section));
  }
  return out;
}

std::string csv(const Analysis& analysis) { return render_csv(cell_table(analysis)); }

template <std::string (*render)(const Analysis&)>
std::string anywhere(const Analysis& analysis, const Terminal& /*terminal*/) {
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

std::span<const Format> run_formats() { return kFormats; }

}  // namespace supercall
