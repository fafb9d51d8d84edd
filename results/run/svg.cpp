#include <fmt/format.h>

#include <algorithm>

#include "results/run/pages.hpp"
#include "results/run/run_charts.hpp"
#include "results/run/run_notes.hpp"
#include "results/table/marks.hpp"
#include "results/table/markup.hpp"
#include "results/text/wrap.hpp"

namespace supercall {
namespace {

constexpr int kMargin = 18;

// Lays text and charts out from the top down.
class Sheet {
 public:
  explicit Sheet(int columns) : columns_(columns) {}

  void add_title(const std::string& text) { add_text("title", text, 8.8, 22); }
  void add_note(const std::string& text) { add_text("soft small", text, 6.2, 15); }

  void add_charts(const std::vector<Chart>& charts) {
    int column = 0;
    int top = height_;
    for (const Chart& chart : charts) {
      if (column == 0) top = height_ + 12;
      const Drawing drawing = draw(chart, false);
      elements_ += fmt::format("<g transform=\"translate({},{})\">\n{}</g>\n",
                               kMargin + (column * (kChartWidth + kMargin)), top, drawing.elements);
      height_ = std::max(height_, top + drawing.height + 6);
      column = (column + 1) % columns_;
    }
  }

  [[nodiscard]] std::string file() const {
    return fmt::format(
        R"(<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" width="{0}" )"
        R"(height="{1}" viewBox="0 0 {0} {1}">)"
        "\n<title>supercall: cost per call and speed ratios</title>\n<style>\n{2}</style>\n"
        R"(<rect class="paper" width="{0}" height="{1}" rx="8"/>)"
        "\n{3}</svg>\n",
        width(), height_ + kMargin, embedded_web("chart.css"), elements_);
  }

 private:
  [[nodiscard]] int width() const { return kMargin + (columns_ * (kChartWidth + kMargin)); }

  void add_text(std::string_view classes, const std::string& text, double character, int line) {
    const auto characters = static_cast<std::size_t>((width() - (2 * kMargin)) / character);
    for (const std::string& piece : wrap(text, characters)) {
      height_ += line;
      elements_ += text_element(classes, kMargin, height_, piece) + '\n';
    }
  }

  int columns_;
  int height_ = 8;
  std::string elements_;
};

}  // namespace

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
  return sheet.file();
}

}  // namespace supercall
