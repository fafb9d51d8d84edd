#include "results/report/wrap.hpp"

#include <algorithm>

#include "results/text/text.hpp"

namespace supercall {
namespace {

bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xc0U) == 0x80; }

// The bytes of the longest start of `text` that fits, but at least one character.
std::size_t fitting_start(std::string_view text, std::size_t width) {
  std::size_t end = 0;
  for (std::size_t used = 0; end < text.size();) {
    std::size_t next = end + 1;
    while (next < text.size() && continues_character(text[next])) ++next;
    used += display_width(text.substr(end, next - end));
    if (used > width && end > 0) break;
    end = next;
  }
  return end;
}

}  // namespace

std::vector<std::string> wrap(std::string_view text, std::size_t width, std::size_t indent) {
  const std::string whole = printable(text);
  if (indent * 2 > width) indent = 0;
  std::vector<std::string> lines;
  std::string_view rest = whole;
  do {
    const std::size_t margin = lines.empty() ? 0 : indent;
    std::size_t end = fitting_start(rest, width - margin);
    const std::size_t space = rest.rfind(' ', end);
    const bool at_space =
        end < rest.size() && space != std::string_view::npos && space > rest.find_first_not_of(' ');
    if (at_space) end = rest.find_last_not_of(' ', space) + 1;
    lines.push_back(std::string(margin, ' ').append(rest.substr(0, end)));
    rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(' ', end)));
  } while (!rest.empty());
  return lines;
}

std::string shorten(std::string_view text, std::size_t width) {
  std::string whole = printable(text);
  const std::size_t full = display_width(whole);
  if (full <= width) return whole;
  const std::size_t end_width = width / 2 - 1;
  return whole.substr(0, fitting_start(whole, width / 2)) + "…" +
         whole.substr(fitting_start(whole, full - end_width + 1));
}

}  // namespace supercall
