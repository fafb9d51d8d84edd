#pragma once

#include <string>
#include <string_view>

#include "results/table/chart.hpp"

// The pieces of SVG that charts are made of.
namespace supercall {

// Of an average character, at the charts' font size.
constexpr double kCharacterWidth = 6.8;

// "12.5,40".
std::string coordinates(double x, double y);
// Nothing if `steps` is empty.
std::string path_element(std::string_view classes, std::string_view steps);
std::string text_element(std::string_view classes, double x, double y, std::string_view raw_text);
// Gives `elements` the colour of the series.
std::string series_element(const Series& series, std::string_view elements);

// Where a point is drawn: its value or its bound.
std::optional<double> position_of(const Point& point);

// Collects a series' markers: its own symbol for a value, an arrowhead towards where the truth lies
// for a bound, and a cross for a loop that was not compiled.
class Markers {
 public:
  Markers(const Series& series, bool values_go_up) : series_(&series), upright_(values_go_up) {}
  void add(const Point& point, double x, double y);
  [[nodiscard]] std::string elements() const;

 private:
  const Series* series_;
  bool upright_;
  std::string filled_;
  std::string open_;
};

// The title, and the key to the series and marks.
Drawing heading(const Chart& chart);

}  // namespace supercall
