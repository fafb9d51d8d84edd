#pragma once

#include <string>
#include <string_view>
#include <vector>

// Fitting text to a number of terminal columns. Both make it printable first.
namespace supercall {

// At least one line. Breaks at spaces, and inside a word that no line can hold. Lines after the
// first start with `indent` spaces.
std::vector<std::string> wrap(std::string_view text, std::size_t width, std::size_t indent = 0);

// Takes out the middle, since names that are alike tend to differ at one end.
std::string shorten(std::string_view text, std::size_t width);

}  // namespace supercall
