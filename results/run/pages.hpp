#pragma once

#include <string>

#include "results/stats/analysis.hpp"

// A run to look at. Neither refers to any other file.
namespace supercall {

// The charts alone, on a background of their own, so that they read on any page.
std::string render_svg(const Analysis& analysis);

// All that the record holds.
std::string render_html(const Analysis& analysis);

}  // namespace supercall
