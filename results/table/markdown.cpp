#include <fmt/format.h>

#include <cctype>

#include "results/table/document.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

bool is_alphanumeric(char byte) { return std::isalnum(static_cast<unsigned char>(byte)) != 0; }

// The source is read too, so "[1.1, 1.2]" and "a_b", which are no markup, stay as they are.
bool is_markup(char before, char byte, char after) {
  if (byte == '_') return !is_alphanumeric(before) || !is_alphanumeric(after);
  if (byte == '[') return std::isdigit(static_cast<unsigned char>(after)) == 0;
  if (byte == '(' || byte == ':') return before == ']';
  return std::string_view("\\`*<|&~#$").find(byte) != std::string_view::npos;
}

// GitHub makes links of these even after a backslash, and "@name" would notify somebody.
bool starts_link(std::string_view so_far, char after) {
  return ((so_far.ends_with('@') || so_far.ends_with('#')) && is_alphanumeric(after)) ||
         (so_far.ends_with(':') && after == '/') || (so_far.ends_with("www") && after == '.');
}

std::string escape(const std::string& raw) {
  const std::string text = ' ' + printable(trim(raw)) + ' ';
  std::string out;
  for (std::size_t at = 1; at + 1 < text.size(); ++at) {
    if (is_markup(text[at - 1], text[at], text[at + 1])) out += '\\';
    out += text[at];
    if (starts_link(out, text[at + 1])) out += "<!---->";
  }
  return out;
}

// At the start of a line, "-", "+", ">" and "1." would open a block.
std::string escape_line(const std::string& raw) {
  std::string text = escape(raw);
  const std::size_t at = text.find_first_not_of("0123456789");
  if (at != std::string::npos && text.find_first_of(at == 0 ? "-+>" : ".)", at) == at &&
      (at == 0 || text[at + 1] == ' ' || at + 1 == text.size())) {
    text.insert(at, "\\");
  }
  return text;
}

void add_list(std::string& out, const std::vector<std::string>& items) {
  for (const std::string& item : items) out += fmt::format("- {}\n", escape_line(item));
  if (!items.empty()) out += '\n';
}

void add_grid(std::string& out, const Table& table) {
  for (const Column& column : table.columns) out += fmt::format("| {} ", escape(column.heading));
  out += "|\n";
  for (const Column& column : table.columns) out += column.left ? "| :-- " : "| --: ";
  out += "|\n";
  for (const std::vector<Field>& row : table.rows) {
    for (const Field& field : row) {
      const std::string_view strong = field.tone == Tone::bad && !field.text.empty() ? "**" : "";
      out += fmt::format("| {0}{1}{0} ", strong, escape(field.text));
    }
    out += "|\n";
  }
  out += '\n';
}

}  // namespace

std::string render_markdown(const Document& document) {
  std::string out;
  if (const Conclusion& conclusion = document.conclusion; !conclusion.headline.empty()) {
    out += fmt::format("### {}\n", escape(conclusion.headline));
    for (const Field& line : conclusion.lines) out += fmt::format("- {}\n", escape_line(line.text));
    // Without a heading between them, two lists would be one.
    out += "\n### Details\n\n";
  }
  add_list(out, document.preamble);
  for (const Table& table : document.tables) {
    if (!table.title.empty()) out += fmt::format("#### {}\n\n", escape(table.title));
    if (!table.rows.empty()) add_grid(out, table);
    add_list(out, table.notes);
  }
  add_list(out, document.notes);
  if (!out.empty()) out.pop_back();
  return out;
}

}  // namespace supercall
