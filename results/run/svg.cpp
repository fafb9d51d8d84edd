#include "results/run/build_notes.hpp"
#include "results/run/gate_notes.hpp"
#include "results/run/pages.hpp"
#include "results/run/run_charts.hpp"
#include "results/run/run_notes.hpp"
#include "results/table/sheet.hpp"

namespace supercall {

std::string render_svg(const Analysis& analysis) {
  std::vector<Section> all = sections(analysis);
  if (Section shapes = overview(analysis, all); !shapes.rows.empty()) {
    std::erase_if(all, has_one_depth);
    all.insert(all.begin(), std::move(shapes));
  }
  Sheet sheet(analysis.pairings().empty() ? 1 : 2);
  for (const Section& section : all) {
    const std::vector<Chart> charts = section_charts(analysis, section);
    if (!section.title.empty()) sheet.add_title(section.title);
    if (charts.empty()) sheet.add_note("Nothing was measured.");
    sheet.add_charts(charts);
  }
  if (all.empty()) sheet.add_title("Nothing was measured.");
  // A picture travels without its table, so the doubts go with it.
  for (const std::string& line : describe_builds(*analysis.record)) sheet.add_note(line);
  for (const std::string& line : run_notes(analysis)) sheet.add_note(line);
  if (analysis.record->fail_if_slower) sheet.add_note(gate_answer(analysis));
  return sheet.file("supercall: cost per call and speed ratios");
}

}  // namespace supercall
