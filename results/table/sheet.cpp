#include "results/table/sheet.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/table/marks.hpp"
#include "results/table/markup.hpp"
#include "results/text/wrap.hpp"

namespace supercall {
namespace {

constexpr int kMargin = 18;

}  // namespace

void Sheet::add_charts(const std::vector<Chart>& charts) {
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

std::string Sheet::file(std::string_view title) const {
  return fmt::format(
      R"(<svg xmlns="http://www.w3.org/2000/svg" class="chart" role="img" width="{0}" )"
      R"(height="{1}" viewBox="0 0 {0} {1}">)"
      "\n<title>{4}</title>\n<style>\n{2}</style>\n"
      R"(<rect class="paper" width="{0}" height="{1}" rx="8"/>)"
      "\n{3}</svg>\n",
      width(), height_ + kMargin, embedded_web("chart.css"), elements_, escape_markup(title));
}

int Sheet::width() const { return kMargin + (columns_ * (kChartWidth + kMargin)); }

void Sheet::add_text(std::string_view classes, const std::string& text, double character,
                     int line) {
  const auto characters = static_cast<std::size_t>((width() - (2 * kMargin)) / character);
  for (const std::string& piece : wrap(text, characters)) {
    height_ += line;
    elements_ += text_element(classes, kMargin, height_, piece) + '\n';
  }
}

}  // namespace supercall
