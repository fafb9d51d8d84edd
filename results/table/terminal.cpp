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
constexpr std::size_t kReadable = 12;
// Other rows are not padded to a longer text than this.
constexpr std::size_t kWidestColumn = 200;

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
      : table_(&table), terminal_(terminal), fields_(table.columns.size()) {
    const auto needed = [&](const std::string& text) {
      return std::min(display_width(printable(text)),
                      is_limited() ? terminal.width : kWidestColumn);
    };
    for (const std::vector<Field>& row : table.rows) {
      for (std::size_t at = 0; at < std::min(row.size(), fields_.size()); ++at)
        fields_[at] = std::max(fields_[at], needed(row[at].text));
    }
    for (std::size_t at = 0; at < fields_.size(); ++at)
      whole_.push_back({at, std::max(fields_[at], needed(table.columns[at].heading))});
  }

  // Returns whether any text was cut.
  bool print(std::string& out) const {
    bool cut = false;
    const char* separator = "";
    for (const Part& part : parts()) {
      out += std::exchange(separator, "\n");
      print_headings(out, part);
      for (const std::vector<Field>& row : table_->rows) {
        print_line(out, part, [&](const Placed& placed) {
          if (placed.column >= row.size()) return Field{};
          Field field{printable(row[placed.column].text), row[placed.column].tone};
          if (is_limited() && table_->columns[placed.column].left &&
              display_width(field.text) > placed.width) {
            field.text = shorten(field.text, placed.width);
            cut = true;
          }
          return field;
        });
      }
    }
    return cut;
  }

 private:
  [[nodiscard]] bool is_limited() const { return terminal_.width != Terminal{}.width; }

  [[nodiscard]] std::vector<Part> parts() const {
    // A long label is cut, or else it would leave room for one column in each part.
    const std::size_t others = std::min(terminal_.width, width_of(whole_) - whole_[0].width);
    const Placed key{0, std::min(whole_[0].width, std::max({terminal_.width - others,
                                                            terminal_.width / 2, kReadable}))};
    std::vector<Part> all{{key}};
    for (auto first = whole_.begin() + 1; first != whole_.end();) {
      const auto last = std::find_if(first + 1, whole_.end(), [&](const Placed& it) {
        return !table_->columns[it.column].attached;
      });
      const std::size_t needed = kGap.size() + width_of(Part(first, last));
      if (all.back().size() > 1 && width_of(all.back()) + needed > terminal_.width) {
        all.push_back({key});
      }
      all.back().insert(all.back().end(), first, last);
      first = last;
    }
    // Headings wrap before text is cut. Figures never give way.
    for (Part& part : all) {
      narrow(part, terminal_.width, [&](auto at) { return std::max(fields_[at], kReadable); });
      narrow(part, terminal_.width, [&](std::size_t at) {
        return table_->columns[at].left ? kReadable : std::max(fields_[at], kReadable);
      });
    }
    return all;
  }

  void print_headings(std::string& out, const Part& part) const {
    std::vector<std::vector<std::string>> pieces(whole_.size());
    std::size_t height = 0;
    for (const auto& [column, width] : part) {
      pieces[column] = wrap(table_->columns[column].heading, is_limited() ? width : SIZE_MAX);
      height = std::max(height, pieces[column].size());
    }
    for (std::size_t down = 0; down < height; ++down) {
      print_line(out, part, [&](const Placed& it) {
        return Field{down < pieces[it.column].size() ? pieces[it.column][down] : ""};
      });
    }
  }

  void print_line(std::string& out, const Part& part, auto field_of) const {
    for (const Placed& placed : part) {
      const Field field = field_of(placed);
      const std::string padding(placed.width - std::min(placed.width, display_width(field.text)),
                                ' ');
      const std::string painted = paint(field.text, field.tone, terminal_);
      out += &placed == part.data() ? "" : kGap;
      out += table_->columns[placed.column].left ? painted + padding : padding + painted;
    }
    out.erase(out.find_last_not_of(' ') + 1);
    out += '\n';
  }

  const Table* table_;
  Terminal terminal_;
  // Each column's width without its heading.
  std::vector<std::size_t> fields_;
  Part whole_;
};

std::string conclusion_text(const Conclusion& conclusion, const Terminal& terminal) {
  std::string out = paragraph(conclusion.headline, terminal.width, kGap.size());
  for (const Field& line : conclusion.lines) {
    std::string text = paragraph("- " + line.text, terminal.width, kGap.size());
    text.pop_back();
    out += "-" + text.substr(1, 1) + paint(text.substr(2), line.tone, terminal) + '\n';
  }
  return out;
}

}  // namespace

bool fits(const Conclusion& conclusion, const Terminal& terminal) {
  const auto lines = std::ranges::count(conclusion_text(conclusion, terminal), '\n');
  return static_cast<std::size_t>(lines) <= kConclusionLines;
}

std::string render_terminal(const Document& document, const Terminal& terminal) {
  std::string out;
  const auto blank_line = [&] { out += out.empty() ? "" : "\n"; };
  const auto add_all = [&](const std::vector<std::string>& paragraphs) {
    for (const std::string& text : paragraphs) out += paragraph(text, terminal.width, kGap.size());
  };
  add_all(document.preamble);
  bool cut = false;
  for (const Table& table : document.tables) {
    blank_line();
    if (!table.title.empty()) add_all({table.title});
    if (!table.rows.empty()) cut |= Grid(table, terminal).print(out);
    add_all(table.notes);
  }
  if (cut || !document.notes.empty()) blank_line();
  if (cut) add_all({"Text is cut at … to fit. A pipe or a file gets it whole."});
  add_all(document.notes);
  if (!document.conclusion.headline.empty()) {
    blank_line();
    out += conclusion_text(document.conclusion, terminal);
  }
  return out;
}

}  // namespace supercall
