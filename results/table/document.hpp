#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

// The one table model. Its text is raw; each format makes it safe in its own way.
namespace supercall {

enum class Tone : std::uint8_t { plain, good, bad, doubtful };

struct Field {
  std::string text;
  Tone tone = Tone::plain;
  // Set where CSV and JSON should have a number.
  std::optional<double> number;

  // Empty for no value.
  static Field of(std::optional<double> value);
};

struct Column {
  std::string heading;
  bool left = false;
  // Stays beside the column before it when a table is too wide and is split.
  bool attached = false;
};

struct Table {
  std::string title;
  std::vector<Column> columns;
  std::vector<std::vector<Field>> rows;
  std::vector<std::string> notes;

  // For long-form data.
  static Table with_headings(std::initializer_list<const char*> headings);
};

// What a reader should take away. It ends the terminal's output, and begins a page.
struct Conclusion {
  // Empty if there is nothing to conclude.
  std::string headline;
  std::vector<Field> lines;
};

// So that it fits a screen, and a pull request.
constexpr std::size_t kConclusionLines = 25;

struct Document {
  std::vector<std::string> preamble;
  std::vector<Table> tables;
  std::vector<std::string> notes;
  Conclusion conclusion;
};

// Takes out the notes that the conclusion says too.
void drop_repeated_notes(Document& document);

// The defaults are those of a pipe or a file.
struct Terminal {
  std::size_t width = SIZE_MAX;
  bool colour = false;
};

// A row stays on one line. Where the width is limited, a table that is too wide is split into
// several that each start with its first column, and long text is cut.
std::string render_terminal(const Document& document, const Terminal& terminal);

// Whether it keeps to kConclusionLines there, and in Markdown.
bool fits(const Conclusion& conclusion, const Terminal& terminal);

std::string render_markdown(const Document& document);

// Long-form data as CSV or JSON: headings are keys, and titles and notes are left out. A large
// table can come in parts, which all have the same columns and at least one row.
std::string render_csv(const Table& table, bool with_headings = true);
std::string render_json(const Table& table);
void render_in_parts(bool as_json, std::size_t parts, const std::function<Table(std::size_t)>& part,
                     const std::function<void(std::string_view)>& write);

}  // namespace supercall
