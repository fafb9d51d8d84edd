#include <fmt/format.h>

#include <algorithm>
#include <array>

#include <utility>

#include "results/table/document.hpp"
#include "results/text/text.hpp"
#include "results/text/wrap.hpp"

namespace supercall {
namespace {

constexpr std::string_view kGap = "  ";
constexpr std::size_t kReadable = 10;
constexpr std::size_t kWideCharacter = 2;

std::string paint(const std::string& text, Tone tone, const Terminal& terminal) {
  constexpr std::array kColours{0, 32, 31, 33};
  if (!terminal.colour || tone == Tone::plain || text.empty()) return text;
  return fmt::format("\x1b[{}m{}\x1b[0m", kColours.at(static_cast<std::size_t>(tone)), text);
}

struct Placed {
  std::size_t column = 0;
  std::size_t width = 0;
};

// The columns that are printed side by side.
using Part = std::vector<Placed>;

std::size_t width_of(const Part& part) {
  std::size_t width = kGap.size() * (part.size() - 1);
  for (const Placed& placed : part) width += placed.width;
  return width;
}

// Takes from the widest columns until the part fits, leaving each its `least(column)`.
void narrow(Part& part, std::size_t width, auto least) {
  while (width_of(part) > width) {
    const auto spare = [&](const Placed& it) { return it.width > least(it.column) ? it.width : 0; };
    Placed& widest = *std::ranges::max_element(part, {}, spare);
    if (spare(widest) == 0) return;
    --widest.width;
  }
}

class Grid {
 public:
  Grid(const Table& table, const Terminal& terminal)
      : table_(&table), terminal_(terminal), figures_(table.columns.size()) {
    std::vector<Field> headings;
    for (const Column& column : table.columns) {
      whole_.push_back({headings.size()});
      headings.push_back({column.heading});
    }
    add(std::move(headings));
    for (const std::vector<Field>& row : table.rows) add(row);
  }

  [[nodiscard]] std::vector<Part> parts() const {
    // A long label is wrapped, or else it would leave room for one column in each part.
    const std::size_t others = std::min(terminal_.width, width_of(whole_) - whole_[0].width);
    const Placed key{0, std::min(whole_[0].width, std::max({terminal_.width - others,
                                                            terminal_.width / 2, kWideCharacter}))};
    std::vector<Part> all{{key}};
    for (auto first = whole_.begin() + 1; first != whole_.end();) {
      // Attached columns stay together as far as their figures fit.
      std::size_t least = std::min(key.width, kReadable) + kGap.size() + figures_[first->column];
      const auto last = std::find_if(first + 1, whole_.end(), [&](const Placed& it) {
        least += kGap.size() + figures_[it.column];
        return !table_->columns[it.column].attached || least > terminal_.width;
      });
      const std::size_t needed = kGap.size() + width_of(Part(first, last));
      if (all.back().size() > 1 && width_of(all.back()) + needed > terminal_.width) {
        all.push_back({key});
      }
      all.back().insert(all.back().end(), first, last);
      first = last;
    }
    for (Part& part : all) squeeze(part);
    return all;
  }

  void print(std::string& out, const Part& part) const {
    std::vector<std::vector<std::string>> pieces(part.size());
    for (const std::vector<Field>& line : lines_) {
      std::size_t height = 0;
      for (std::size_t at = 0; at < part.size(); ++at) {
        pieces[at] = wrap(line[part[at].column].text, part[at].width);
        height = std::max(height, pieces[at].size());
      }
      for (std::size_t down = 0; down < height; ++down) {
        for (std::size_t at = 0; at < part.size(); ++at) {
          pieces[at].resize(height);
          out += at == 0 ? "" : kGap;
          out += aligned(pieces[at][down], part[at], line[part[at].column].tone);
        }
        out.erase(out.find_last_not_of(' ') + 1);
        out += '\n';
      }
    }
  }

 private:
  void add(std::vector<Field> line) {
    line.resize(whole_.size());
    for (auto& [column, width] : whole_) {
      line[column].text = printable(line[column].text);
      const std::size_t needed = std::min(display_width(line[column].text), terminal_.width);
      width = std::max(width, needed);
      if (!lines_.empty()) figures_[column] = std::max(figures_[column], needed);
    }
    lines_.push_back(std::move(line));
  }

  // Text and headings give way before figures do.
  void squeeze(Part& part) const {
    for (const std::size_t heading : {kReadable, kWideCharacter}) {
      narrow(part, terminal_.width, [&](std::size_t column) {
        return table_->columns[column].left ? kReadable : std::max(figures_[column], heading);
      });
    }
    narrow(part, terminal_.width, [](std::size_t) { return kWideCharacter; });
  }

  [[nodiscard]] std::string aligned(const std::string& text, const Placed& placed,
                                    Tone tone) const {
    const std::string padding(placed.width - std::min(placed.width, display_width(text)), ' ');
    const std::string painted = paint(text, tone, terminal_);
    return table_->columns[placed.column].left ? painted + padding : padding + painted;
  }

  const Table* table_;
  Terminal terminal_;
  Part whole_;
  // Each column's width without its heading.
  std::vector<std::size_t> figures_;
  std::vector<std::vector<Field>> lines_;
};

}  // namespace

std::string render_terminal(const Document& document, const Terminal& terminal) {
  std::string out;
  const auto blank_line = [&] { out += out.empty() ? "" : "\n"; };
  const auto add_all = [&](const std::vector<std::string>& paragraphs) {
    for (const std::string& text : paragraphs) out += paragraph(text, terminal.width, kGap.size());
  };
  add_all(document.preamble);
  for (const Table& table : document.tables) {
    blank_line();
    if (!table.title.empty()) add_all({table.title});
    if (!table.rows.empty()) {
      const Grid grid(table, terminal);
      bool first = true;
      for (const Part& part : grid.parts()) {
        if (!std::exchange(first, false)) blank_line();
        grid.print(out, part);
      }
    }
    add_all(table.notes);
  }
  if (!document.notes.empty()) blank_line();
  add_all(document.notes);
  return out;
}

}  // namespace supercall
