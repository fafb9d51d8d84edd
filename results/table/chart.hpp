#pragma once

#include <string>
#include <utility>
#include <vector>

#include "results/stats/cost.hpp"

// The one chart model, which SVG and HTML share. Its text is raw.
namespace supercall {

struct Point {
  // A value, a bound, or nothing.
  Estimate estimate;
  bool not_compiled = false;
  // The figure in words, or why there is none.
  std::string text;
};

struct Series {
  std::string name;
  // Picks the colour and the marker.
  std::size_t style = 0;
  bool dashed = false;
  // One for each of the chart's labels.
  std::vector<Point> points;
};

struct Chart {
  std::string title;
  // Speed ratios, about a line at 1; else nanoseconds.
  bool ratios = false;
  std::vector<std::string> labels;
  // The labels as ascending depths or days, for lines. If empty, each gets a row of dots.
  std::vector<double> places;
  std::vector<Series> series;
  // The series that a row of dots has room for, so that the rows of neighbouring charts line up.
  std::size_t lanes = 0;
  // Whether the places are days since 1970. Its values then fill the plot, however little they
  // vary.
  bool over_time = false;
  // Upright lines, each at a place and with a label.
  std::vector<std::pair<double, std::string>> events;
};

constexpr int kChartWidth = 440;

// SVG elements from the origin to (kChartWidth, height), to be styled by chart.css.
struct Drawing {
  std::string elements;
  int height = 0;
};

// With `hover`, each label has an area whose <title> gives its figures.
Drawing draw(const Chart& chart, bool hover);

}  // namespace supercall
