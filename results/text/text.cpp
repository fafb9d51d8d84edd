#include "results/text/text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <boost/locale/encoding_utf.hpp>
#include <clocale>
#include <cstdlib>
#include <cwchar>

namespace supercall {
namespace {

constexpr std::string_view kSpace = " \t\r\n";

bool plain_ascii(std::string_view text) {
  return std::ranges::all_of(text, [](char byte) { return byte >= ' ' && byte <= '~'; });
}

// C0 and C1 controls, and the characters that reorder the text around them.
bool is_control(char32_t code) {
  return code < 0x20 || (code >= 0x7f && code < 0xa0) || (code >= 0x202a && code <= 0x202e) ||
         (code >= 0x2066 && code <= 0x2069);
}

std::u32string decode(std::string_view text) {
  return boost::locale::conv::utf_to_utf<char32_t>(text.data(), text.data() + text.size());
}

}  // namespace

std::string valid_utf8(std::string_view bytes) {
  return boost::locale::conv::utf_to_utf<char>(bytes.data(), bytes.data() + bytes.size());
}

std::string printable(std::string_view text) {
  if (plain_ascii(text)) return std::string(text);
  std::string shown;
  for (const char32_t& code : decode(text)) {
    if (!is_control(code)) {
      shown += boost::locale::conv::utf_to_utf<char>(&code, &code + 1);
    } else if (code == '\n') {
      shown += "\\n";
    } else if (code == '\t') {
      shown += ' ';
    } else {
      shown += code == 0x1b ? "\\e" : fmt::format("\\u{:04x}", static_cast<unsigned>(code));
    }
  }
  return shown;
}

std::size_t display_width(std::string_view text) {
  if (plain_ascii(text)) return text.size();
  // wcwidth knows emoji and combining marks, but only in a UTF-8 locale.
  static auto* const utf8 = ::newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  auto* const before = ::uselocale(utf8);
  std::size_t width = 0;
  for (const char32_t code : decode(text)) {
    // Its -1, for a character that it does not know, counts as 1.
    width += static_cast<std::size_t>(std::abs(::wcwidth(static_cast<wchar_t>(code))));
  }
  ::uselocale(before);
  return width;
}

std::string_view trim(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpace)));
  return text.substr(0, text.find_last_not_of(kSpace) + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> pieces;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    pieces.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  pieces.push_back(text);
  return pieces;
}

std::vector<std::string_view> words(std::string_view text) {
  std::vector<std::string_view> found;
  for (text = trim(text); !text.empty(); text = trim(text.substr(found.back().size()))) {
    found.push_back(text.substr(0, text.find_first_of(kSpace)));
  }
  return found;
}

std::string shell_join(const std::vector<std::string>& arguments) {
  constexpr std::string_view kSafe =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=%@:,./";
  std::string line;
  for (const std::string& word : arguments) {
    if (!line.empty()) line += ' ';
    const bool safe = !word.empty() && word.find_first_not_of(kSafe) == std::string::npos;
    line += safe ? word : "'" + boost::replace_all_copy(word, "'", "'\\''") + "'";
  }
  return line;
}

std::string listed(std::vector<std::string> names, std::size_t most) {
  if (const std::size_t count = names.size(); count > most) {
    names.resize(most);
    names.push_back(fmt::format("{} more", count - most));
  }
  std::string text;
  for (std::size_t at = 0; at < names.size(); ++at) {
    if (at > 0) text += at + 1 == names.size() ? " and " : ", ";
    text += names[at];
  }
  return text;
}

std::string counted(std::size_t count, std::string_view noun, std::string_view plural_ending) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : plural_ending);
}

}  // namespace supercall
