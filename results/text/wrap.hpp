#pragma once

#include <string>
#include <string_view>
#include <vector>

// Fitting text to a number of terminal columns. All make it printable first.
namespace supercall {

// At least one line. Breaks at spaces, and inside a word that no line can hold.
std::vector<std::string> wrap(std::string_view text, std::size_t width);

// Lines that end in newlines, those after the first indented. A long word, such as a path, stays
// whole, so that it can be copied.
std::string paragraph(std::string_view text, std::size_t width, std::size_t indent);

// Takes out the middle, since names that are alike tend to differ at one end.
std::string shorten(std::string_view text, std::size_t width);

}  // namespace supercall
