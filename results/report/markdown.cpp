#include <fmt/format.h>

#include "results/report/document.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

std::string escape(const std::string& raw) {
  constexpr std::string_view kMarkup = "\\`*_[]<>|&~#!$@";
  std::string text;
  for (const char byte : printable(trim(raw))) {
    if (kMarkup.find(byte) != std::string_view::npos) text += '\\';
    text += byte;
  }
  return text;
}

void add_list(std::string& out, const std::vector<std::string>& items) {
  for (const std::string& item : items) out += fmt::format("- {}\n", escape(item));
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
