#include "results/table/chart.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <limits>

#include "results/table/axis.hpp"
#include "results/table/marks.hpp"
#include "results/table/markup.hpp"
#include "results/text/text.hpp"
#include "results/text/wrap.hpp"

namespace supercall {
namespace {

constexpr double kRight = kChartWidth - 14;
constexpr double kPlotHeight = 210;
// Below the plot, for the ticks' values and the axis's name.
constexpr double kFoot = 40;
constexpr std::size_t kMostMarkers = 40;
constexpr std::size_t kLongestLabel = 24;

Axis value_axis(const Chart& chart, Scale scale, double start, double end) {
  const bool about_one = chart.ratios && !chart.over_time;
  double low = about_one ? 1 / 1.02 : std::numeric_limits<double>::infinity();
  double high = about_one ? 1.02 : 0;
  for (const Series& series : chart.series) {
    for (const Point& point : series.points) {
      const std::optional<double> at = position_of(point);
      if (!at) continue;
      // The interval of two processes can span decades; it may run off the edge.
      low = std::min(low, std::max(point.estimate.low.value_or(*at), *at / 2));
      high = std::max(high, std::min(point.estimate.high.value_or(*at), *at * 2));
    }
  }
  if (!chart.ratios || high == 0) high = std::max(high, kResolutionNs);
  if (scale == Scale::linear) return {scale, 0, high * 1.04, start, end};
  low = std::min(low, high);
  const double room = std::max(chart.over_time ? 1.03 : 1.01, std::pow(high / low, 0.07));
  return {scale, low / room, high * room, start, end};
}

// Depths such as 0, 1, 10, 100, 1000 would huddle at the left of an even axis.
Scale depth_scale(const std::vector<double>& depths) {
  const double middle = depths[(depths.size() - 1) / 2] - depths.front();
  const bool huddled = depths.size() > 3 && middle * 6 < depths.back() - depths.front();
  return huddled ? Scale::logarithmic_from_zero : Scale::linear;
}

std::string value_name(const Chart& chart, const Axis& axis) {
  return fmt::format("{}{}", chart.ratios ? "times as fast" : "ns per call",
                     axis.scale == Scale::linear || chart.over_time ? "" : " (log scale)");
}

std::string tick_text(double value) {
  if (value >= 1e6) return fmt::format("{:g}M", value / 1e6);
  return value >= 1e4 ? fmt::format("{:g}k", value / 1e3) : fmt::format("{:g}", value);
}

std::string date_text(double day) {
  const std::chrono::year_month_day date{
      std::chrono::sys_days(std::chrono::days(std::lround(day)))};
  return fmt::format("{}-{:02}-{:02}", int{date.year()}, unsigned{date.month()},
                     unsigned{date.day()});
}

std::string stroke(double x, double y, char direction, double to) {
  return fmt::format("M{}{}{:.1f}", coordinates(x, y), direction, to);
}

// The grid lines, values and name of an axis along the foot of the plot.
std::string foot(const Axis& axis, const std::vector<double>& ticks, double top, double bottom,
                 const std::string& name, std::string (*text_of)(double) = tick_text) {
  std::string grid;
  std::string out;
  for (const double tick : ticks) {
    grid += stroke(axis.place(tick), top, 'V', bottom);
    out += text_element("soft middle", axis.place(tick), bottom + 16, text_of(tick));
  }
  return path_element("grid", grid) + out +
         text_element("soft middle", (axis.start + axis.end) / 2, bottom + 34, name) + '\n';
}

std::string hover_area(const Chart& chart, std::size_t at, double x, double y, double width,
                       double height) {
  std::string text =
      (chart.places.empty() || chart.over_time ? "" : "depth ") + printable(chart.labels[at]);
  for (const Series& series : chart.series) {
    text += fmt::format("\n{}: {}", printable(series.name), series.points[at].text);
  }
  return fmt::format(R"(<rect class="hover" x="{:.1f}" y="{:.1f}" width="{:.1f}" height="{:.1f}">)"
                     "<title>{}</title></rect>\n",
                     x, y, width, height, escape_markup(text));
}

// A line and its band break where a depth has no measured value.
std::string curve(const Chart& chart, const Series& series, const Axis& x, const Axis& y) {
  const auto joins = [&](std::size_t at) {
    return at < series.points.size() && series.points[at].estimate.value &&
           !series.points[at].not_compiled;
  };
  Markers markers(series, true);
  std::string line;
  std::string band;
  std::string way_back;
  std::string whiskers;
  for (std::size_t at = 0; at < series.points.size(); ++at) {
    const Point& point = series.points[at];
    const std::optional<double> value = position_of(point);
    if (!value) continue;
    const double across = x.place(chart.places[at]);
    const bool starts = at == 0 || !joins(at - 1);
    const bool alone = !joins(at) || (starts && !joins(at + 1));
    if (alone || chart.places.size() <= kMostMarkers) markers.add(point, across, y.place(*value));
    if (!point.estimate.value) continue;
    const double low = y.place(point.estimate.low.value_or(*value));
    const double high = y.place(point.estimate.high.value_or(*value));
    if (alone) {
      whiskers += stroke(across, low, 'V', high);
      continue;
    }
    line += (starts ? 'M' : ' ') + coordinates(across, y.place(*value));
    if (chart.over_time) continue;
    band += (starts ? 'M' : ' ') + coordinates(across, high);
    way_back.insert(0, ' ' + coordinates(across, low));
    if (!joins(at + 1)) band += std::exchange(way_back, {}) + 'z';
  }
  return series_element(series, path_element("band", band) + path_element("line", line) +
                                    path_element("mark", whiskers) + markers.elements());
}

// Draws the axis of depths or days too.
Axis place_axis(std::string& out, const Chart& chart, double left, double top, double bottom) {
  Axis x{depth_scale(chart.places), chart.places.front(), chart.places.back(), left, kRight};
  if (chart.over_time)
    x = {Scale::linear, std::floor(x.low), std::floor(x.high) + 1, left, kRight - 18};
  std::vector<double> ticks = x.ticks(chart.over_time ? 76 : 44);
  std::erase_if(ticks, [](double tick) { return std::abs(tick - std::round(tick)) > 1e-6; });
  out += chart.over_time ? foot(x, ticks, top, bottom, "", date_text)
                         : foot(x, ticks, top, bottom,
                                x.scale == Scale::linear ? "depth of the chain"
                                                         : "depth of the chain (log scale)");
  return x;
}

// Labels take turns on a few lines, and lie towards the middle.
std::string event_elements(const Chart& chart, const Axis& x, double top, double bottom) {
  std::string out;
  int nth = 0;
  for (const auto& [place, label] : chart.events) {
    const double across = x.place(place);
    const bool on_the_right = across > (x.start + x.end) / 2;
    out += path_element("event", stroke(across, top, 'V', bottom));
    out += text_element(on_the_right ? "small end" : "small", across + (on_the_right ? -4 : 4),
                        top + 11 + (13 * (nth++ % 4)), label);
  }
  return out;
}

// These two draw from `top` down, and return where the plot ends.
double draw_lines(std::string& out, const Chart& chart, double top, bool hover) {
  constexpr double kLeft = 54;
  const double bottom = top + (chart.over_time ? kPlotHeight * 2 / 3 : kPlotHeight);
  const Axis x = place_axis(out, chart, kLeft + 6, top, bottom);
  const bool even = !chart.ratios && !chart.over_time && x.scale == Scale::linear;
  const Axis y = value_axis(chart, even ? Scale::linear : Scale::logarithmic, bottom, top);
  std::string grid;
  for (const double tick : y.ticks(28)) {
    grid += stroke(kLeft, y.place(tick), 'H', kRight);
    out += text_element("soft end", kLeft - 4, y.place(tick) + 4, tick_text(tick));
  }
  out += path_element("grid", grid);
  out += fmt::format("<g transform=\"rotate(-90)\">{}</g>\n",
                     text_element("soft middle", -(top + bottom) / 2, 10, value_name(chart, y)));
  if (chart.ratios && y.low < 1 && y.high > 1)
    out += path_element("one", stroke(kLeft, y.place(1), 'H', kRight));
  for (const Series& series : chart.series) out += curve(chart, series, x, y);

  out += event_elements(chart, x, top, bottom);
  // Over more days than there are pixels, none could be pointed at.
  hover &= !chart.over_time || chart.places.size() < kChartWidth;
  double left = kLeft;
  for (std::size_t at = 0; hover && at < chart.places.size(); ++at) {
    const double right = at + 1 == chart.places.size()
                             ? kRight + 6
                             : (x.place(chart.places[at]) + x.place(chart.places[at + 1])) / 2;
    out += hover_area(chart, at, left, top, right - left, bottom - top);
    left = right;
  }
  return bottom;
}

double draw_dots(std::string& out, const Chart& chart, double top, bool hover) {
  const auto count = static_cast<double>(chart.series.size());
  const auto rows = static_cast<double>(chart.labels.size());
  const double lane = rows > 8 ? 5 : 11;
  const double row_height = 10 + (lane * std::max(count, static_cast<double>(chart.lanes)));
  const double bottom = top + (row_height * rows);
  std::size_t longest = 0;
  for (const std::string& label : chart.labels) {
    longest = std::max(longest, display_width(shorten(label, kLongestLabel)));
  }
  const double left = 12 + (kCharacterWidth * static_cast<double>(longest));
  const Axis x = value_axis(chart, Scale::logarithmic, left, kRight);

  std::string grid = stroke(0, top, 'H', kRight);
  for (std::size_t at = 0; at < chart.labels.size(); ++at) {
    const double middle = top + (row_height * (static_cast<double>(at) + 0.5));
    grid += stroke(0, middle + (row_height / 2), 'H', kRight);
    out += text_element("key", 0, middle + 4, shorten(chart.labels[at], kLongestLabel));
    const auto has_dot = [&](const Series& it) { return position_of(it.points[at]).has_value(); };
    if (std::ranges::none_of(chart.series, has_dot)) {
      out += text_element("soft end", kRight, middle + 4, chart.series.front().points[at].text);
    }
  }
  out += path_element("grid", grid) + foot(x, x.ticks(40), top, bottom, value_name(chart, x));
  if (chart.ratios) out += path_element("one", stroke(x.place(1), top, 'V', bottom));
  double offset = (row_height - (lane * (count - 1))) / 2;
  for (const Series& series : chart.series) {
    Markers markers(series, false);
    std::string stems;
    std::string whiskers;
    for (std::size_t at = 0; at < series.points.size(); ++at) {
      const double y = top + offset + (row_height * static_cast<double>(at));
      const auto& [value, low, high] = series.points[at].estimate;
      if (const auto position = position_of(series.points[at])) {
        markers.add(series.points[at], x.place(*position), y);
        if (chart.ratios) stems += stroke(x.place(1), y, 'H', x.place(*position));
      }
      if (value && low && high) whiskers += stroke(x.place(*low), y, 'H', x.place(*high));
    }
    out += series_element(
        series, path_element("stem", stems) + path_element("mark", whiskers) + markers.elements());
    offset += lane;
  }
  for (std::size_t at = 0; hover && at < chart.labels.size(); ++at) {
    out +=
        hover_area(chart, at, 0, top + (row_height * static_cast<double>(at)), kRight, row_height);
  }
  return bottom;
}

}  // namespace

Drawing draw(const Chart& chart, bool hover) {
  Drawing drawing = heading(chart);
  const auto plot = chart.places.empty() ? draw_dots : draw_lines;
  drawing.height = static_cast<int>(plot(drawing.elements, chart, drawing.height, hover) + kFoot);
  return drawing;
}

}  // namespace supercall
