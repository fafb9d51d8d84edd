#pragma once

#include <string>
#include <string_view>

// What SVG and HTML share.
namespace supercall {

// Safe as an element's text or between an attribute's quotes. Line breaks are kept.
std::string escape_markup(std::string_view text);

// The text of a file in results/table/web, such as "chart.css".
std::string_view embedded_web(std::string_view name);

}  // namespace supercall
