#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <utility>

#include "results/report/document.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

constexpr std::string_view kGap = "  ";

std::string paint(const std::string& text, Tone tone, const Terminal& terminal) {
  constexpr std::array kColours{0, 32, 31, 33};
  if (!terminal.colour || tone == Tone::plain || text.empty()) return text;
  return fmt::format("\x1b[{}m{}\x1b[0m", kColours.at(static_cast<std::size_t>(tone)), text);
}

// Breaks at spaces, and indents the lines that follow.
void add_paragraph(std::string& out, const std::string& raw, std::size_t width) {
  const std::string text = printable(raw);
  std::size_t used = 0;
  bool first = true;
  for (const std::string_view word : split(text, ' ')) {
    const std::size_t length = display_width(word);
    if (!std::exchange(first, false)) {
      const bool breaks = used > kGap.size() && length > 0 && used + 1 + length > width;
      out += breaks ? fmt::format("\n{}", kGap) : " ";
      used = breaks ? kGap.size() : used + 1;
    }
    out += word;
    used += length;
  }
  out += '\n';
}

class Grid {
 public:
  explicit Grid(const Table& table) : table_(&table), widths_(table.columns.size()) {
    std::vector<Field> headings;
    headings.reserve(table.columns.size());
    for (const Column& column : table.columns) headings.push_back({column.heading});
    add(std::move(headings));
    for (const std::vector<Field>& row : table.rows) add(row);
  }

  // The columns of each part of the table.
  [[nodiscard]] std::vector<std::vector<std::size_t>> parts(std::size_t width) const {
    std::vector<std::vector<std::size_t>> all{{0}};
    std::size_t used = widths_[0];
    for (std::size_t column = 1; column < widths_.size(); ++column) {
      std::size_t needed = kGap.size() + widths_[column];
      for (std::size_t next = column + 1; next < widths_.size() && is_attached(next); ++next) {
        needed += kGap.size() + widths_[next];
      }
      if (!is_attached(column) && all.back().size() > 1 && used + needed > width) {
        all.push_back({0});
        used = widths_[0];
      }
      all.back().push_back(column);
      used += kGap.size() + widths_[column];
    }
    return all;
  }

  void print(std::string& out, const std::vector<std::size_t>& columns,
             const Terminal& terminal) const {
    for (const std::vector<Field>& line : lines_) {
      for (const std::size_t column : columns) {
        const Field& field = line[column];
        const std::string padding(widths_[column] - display_width(field.text), ' ');
        const std::string text = paint(field.text, field.tone, terminal);
        out += column == 0 ? "" : kGap;
        out += table_->columns[column].left ? text + padding : padding + text;
      }
      out.erase(out.find_last_not_of(' ') + 1);
      out += '\n';
    }
  }

 private:
  [[nodiscard]] bool is_attached(std::size_t column) const {
    return table_->columns[column].attached;
  }

  void add(std::vector<Field> line) {
    line.resize(widths_.size());
    for (std::size_t column = 0; column < line.size(); ++column) {
      line[column].text = printable(line[column].text);
      widths_[column] = std::max(widths_[column], display_width(line[column].text));
    }
    lines_.push_back(std::move(line));
  }

  const Table* table_;
  std::vector<std::size_t> widths_;
  std::vector<std::vector<Field>> lines_;
};

}  // namespace

std::string render_terminal(const Document& document, const Terminal& terminal) {
  std::string out;
  const auto blank_line = [&] { out += out.empty() ? "" : "\n"; };
  const auto add_all = [&](const std::vector<std::string>& paragraphs) {
    for (const std::string& paragraph : paragraphs) add_paragraph(out, paragraph, terminal.width);
  };
  add_all(document.preamble);
  for (const Table& table : document.tables) {
    blank_line();
    if (!table.title.empty()) add_paragraph(out, table.title, terminal.width);
    if (!table.rows.empty()) {
      const Grid grid(table);
      bool first = true;
      for (const std::vector<std::size_t>& columns : grid.parts(terminal.width)) {
        if (!std::exchange(first, false)) blank_line();
        grid.print(out, columns, terminal);
      }
    }
    add_all(table.notes);
  }
  if (!document.notes.empty()) blank_line();
  add_all(document.notes);
  return out;
}

}  // namespace supercall
