#include "results/table/marks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "results/table/markup.hpp"
#include "results/text/text.hpp"
#include "results/text/wrap.hpp"

namespace supercall {
namespace {

// As many as chart.css has. The symbols are fewer, so that 40 styles pass before one repeats.
constexpr std::size_t kColours = 8;
constexpr std::array<std::string_view, 5> kSymbols{
    "m-3,0a3,3 0 1 0 6,0a3,3 0 1 0-6,0", "m-2.8,-2.8h5.6v5.6h-5.6z", "m0,-4l4,4-4,4-4-4z",
    "m0,-4l3.8,7h-7.6z", "m-1,-4h2v3h3v2h-3v3h-2v-3h-3v-2h3z"};
constexpr std::size_t kLongestName = 54;
constexpr int kLineHeight = 17;

double tenths(double value) { return std::round(value * 10) / 10; }

bool any_point(const Chart& chart, auto test) {
  return std::ranges::any_of(
      chart.series, [&](const Series& series) { return std::ranges::any_of(series.points, test); });
}

}  // namespace

std::string coordinates(double x, double y) { return fmt::format("{},{}", tenths(x), tenths(y)); }

std::string path_element(std::string_view classes, std::string_view steps) {
  return steps.empty() ? "" : fmt::format(R"(<path class="{}" d="{}"/>)", classes, steps);
}

std::string text_element(std::string_view classes, double x, double y, std::string_view raw_text) {
  return fmt::format(R"(<text class="{}" x="{}" y="{}">{}</text>)", classes, std::lround(x),
                     std::lround(y), escape_markup(raw_text));
}

std::string series_element(const Series& series, std::string_view elements) {
  return fmt::format("<g class=\"s{}{}\">{}</g>\n", series.style % kColours,
                     series.dashed ? " dashed" : "", elements);
}

std::optional<double> position_of(const Point& point) {
  const auto& [value, low, high] = point.estimate;
  for (const std::optional<double>& it : {value, low, high}) {
    if (it && std::isfinite(*it) && *it > 0) return it;
  }
  return std::nullopt;
}

void Markers::add(const Point& point, double x, double y) {
  const std::string move = 'M' + coordinates(x, y);
  if (point.not_compiled) {
    open_ += move + "m-3.5,-3.5l7,7m0,-7l-7,7";
  } else if (point.estimate.value) {
    filled_.append(move).append(kSymbols.at(series_->style % kSymbols.size()));
  } else if (point.estimate.low) {
    open_ += move + (upright_ ? "m-4,0l4,-6 4,6" : "m0,-4l6,4-6,4");
  } else {
    open_ += move + (upright_ ? "m-4,-3l4,6 4,-6" : "m0,-4l-6,4 6,4");
  }
}

std::string Markers::elements() const {
  return path_element("dot", filled_) + path_element("mark", open_);
}

Drawing heading(const Chart& chart) {
  Drawing drawing{text_element("name", 0, 14, chart.title), 34};
  double x = 0;
  // Returns where the entry's sample goes.
  const auto add_entry = [&](std::string_view classes, const std::string& name) {
    const double width = 24 + (kCharacterWidth * static_cast<double>(display_width(name)));
    if (x > 0 && x + width > kChartWidth) {
      x = 0;
      drawing.height += kLineHeight;
    }
    drawing.elements += text_element(classes, x + 24, drawing.height, name);
    const std::pair<double, double> centre{x + 10, drawing.height - 4};
    x += width + 8;
    return centre;
  };
  for (const Series& series : chart.series) {
    const bool drawn = std::ranges::any_of(
        series.points, [](const Point& point) { return position_of(point).has_value(); });
    const std::string why = drawn ? "" : fmt::format(" ({})", series.points.back().text);
    const auto [at, y] =
        add_entry(drawn ? "key" : "soft", shorten(series.name + why, kLongestName));
    Markers sample(series, true);
    sample.add({.estimate = {.value = 1}}, at, y);
    drawing.elements += series_element(
        series, path_element("line", 'M' + coordinates(at - 10, y) + "h20") + sample.elements());
  }
  const auto explain = [&](const std::string& meaning, auto test) {
    std::optional<Point> example;
    const auto keep = [&](const Point& it) { return test(it) && (example = it); };
    if (!any_point(chart, keep)) return;
    const auto [at, y] = add_entry("soft", meaning);
    const Series plain;
    Markers sample(plain, !chart.places.empty());
    sample.add(example.value_or(Point{}), at + 4, y);
    drawing.elements += series_element(plain, sample.elements());
  };
  explain("too fast: a bound",
          [](const Point& it) { return !it.estimate.value && position_of(it); });
  explain("not compiled", [](const Point& it) { return it.not_compiled; });
  drawing.height += 12;
  return drawing;
}

}  // namespace supercall
