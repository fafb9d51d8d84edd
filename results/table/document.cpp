#include "results/table/document.hpp"

#include <fmt/format.h>

#include <cmath>

namespace supercall {

Table Table::with_headings(std::initializer_list<const char*> headings) {
  Table table;
  for (const char* heading : headings) table.columns.push_back({heading});
  return table;
}

void drop_repeated_notes(Document& document) {
  for (const Field& line : document.conclusion.lines) std::erase(document.notes, line.text);
}

void render_in_parts(bool as_json, std::size_t parts, const std::function<Table(std::size_t)>& part,
                     const std::function<void(std::string_view)>& write) {
  for (std::size_t at = 0; at < parts; ++at) {
    std::string text = as_json ? render_json(part(at)) : render_csv(part(at), at == 0);
    // Each is a list of its own, "[\n ...\n]\n".
    if (as_json && at > 0) text.front() = ',';
    if (as_json && at + 1 < parts) text.erase(text.rfind("\n]"));
    write(text);
  }
}

Field Field::of(std::optional<double> value) {
  if (!value || !std::isfinite(*value)) return {};
  // Whole numbers in full; the rest to seven digits, and never with an exponent.
  const double magnitude = *value == 0 ? 0 : std::floor(std::log10(std::abs(*value)));
  const int decimals =
      *value == std::trunc(*value) ? 0 : std::max(0, 6 - static_cast<int>(magnitude));
  std::string text = fmt::format("{:.{}f}", *value, decimals);
  if (decimals > 0) text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return {.text = std::move(text), .number = value};
}

}  // namespace supercall
