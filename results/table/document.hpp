#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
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
};

struct Document {
  std::vector<std::string> preamble;
  std::vector<Table> tables;
  std::vector<std::string> notes;
};

struct Terminal {
  std::size_t width = 100;
  bool colour = false;
};

// A table that is too wide is split into several that each start with its first column.
std::string render_terminal(const Document& document, const Terminal& terminal);
std::string render_markdown(const Document& document);

// These two take long-form data: headings are keys, and titles and notes are left out.
std::string render_csv(const Table& table);
std::string render_json(const Table& table);

}  // namespace supercall
