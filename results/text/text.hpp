#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace supercall {

// Drops the bytes that are not UTF-8.
std::string valid_utf8(std::string_view bytes);

// One line that a terminal only displays: control characters are spelt out, as "\e" or "\n".
std::string printable(std::string_view text);

// In terminal columns.
std::size_t display_width(std::string_view text);

std::string_view trim(std::string_view text);

// Keeps empty pieces. The views point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);

// The runs of characters between white space. The views point into `text`.
std::vector<std::string_view> words(std::string_view text);

// The words as a POSIX shell would need them typed.
std::string shell_join(const std::vector<std::string>& arguments);

// "1 cell", "2 cells".
std::string counted(std::size_t count, std::string_view noun, std::string_view plural_ending = "s");

// "a", "a and b", "a, b and c"; past `most` names, "a, b and 3 more".
std::string listed(std::vector<std::string> names, std::size_t most = SIZE_MAX);

// The number that all of `text` spells, in any locale.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const char* const end = text.data() + text.size();
  const auto [stop, error] = std::from_chars(text.data(), end, number);
  if (error != std::errc{} || stop != end) return std::nullopt;
  return number;
}

}  // namespace supercall
