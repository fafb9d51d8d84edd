#include "results/text/wrap.hpp"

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

// Takes a line off the front of `rest`.
std::string_view take_line(std::string_view& rest, std::size_t width, bool whole_words) {
  std::size_t end = fitting_start(rest, width);
  if (end < rest.size()) {
    const std::size_t space = rest.rfind(' ', end);
    if (space != std::string_view::npos && space > rest.find_first_not_of(' ')) {
      end = rest.find_last_not_of(' ', space) + 1;
    } else if (whole_words) {
      end = rest.find(' ', end);
    }
  }
  const std::string_view line = rest.substr(0, end);
  rest.remove_prefix(std::min(rest.size(), rest.find_first_not_of(' ', end)));
  return line;
}

}  // namespace

std::vector<std::string> wrap(std::string_view text, std::size_t width) {
  const std::string whole = printable(text);
  std::string_view rest = whole;
  std::vector<std::string> lines{std::string(take_line(rest, width, false))};
  while (!rest.empty()) lines.emplace_back(take_line(rest, width, false));
  return lines;
}

std::string paragraph(std::string_view text, std::size_t width, std::size_t indent) {
  const std::string whole = printable(text);
  std::string_view rest = whole;
  std::string out(take_line(rest, width, true));
  while (!rest.empty()) {
    out += '\n' + std::string(indent, ' ');
    out += take_line(rest, width - std::min(width, indent), true);
  }
  return out + '\n';
}

std::string shorten(std::string_view text, std::size_t width) {
  std::string whole = printable(text);
  const std::size_t full = display_width(whole);
  if (full <= width) return whole;
  const std::size_t end_width = (width / 2) - 1;
  return whole.substr(0, fitting_start(whole, width / 2)) + "…" +
         whole.substr(fitting_start(whole, full - end_width + 1));
}

}  // namespace supercall
