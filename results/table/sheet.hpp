#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "results/table/chart.hpp"

namespace supercall {

// An SVG file, with its text and charts laid out from the top down.
class Sheet {
 public:
  explicit Sheet(int columns) : columns_(columns) {}

  void add_title(const std::string& text) { add_text("title", text, 8.8, 22); }
  void add_note(const std::string& text) { add_text("soft small", text, 6.2, 15); }
  void add_charts(const std::vector<Chart>& charts);
  [[nodiscard]] std::string file(std::string_view title) const;

 private:
  [[nodiscard]] int width() const;
  void add_text(std::string_view classes, const std::string& text, double character, int line);

  int columns_;
  int height_ = 8;
  std::string elements_;
};

}  // namespace supercall
