#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/process/child.hpp"

// Option values as users type them. Each throws InputError, saying what is allowed.
namespace supercall {

constexpr std::size_t kMaxDepthCount = 10'001;

// A whole number from `least` to `most`.
int parse_count(std::string_view text, int least, int most);

// From 0 to kMaxDepth.
int parse_depth(std::string_view text);

// "0,1,2,10..50:10", ascending and each once.
std::vector<int> parse_depths(std::string_view text);

// "2%" or "2", as 0.02.
double parse_percent(std::string_view text, double least_fraction, double most_fraction);

// "30s", "500ms", "2m", "1h"; a bare number is seconds.
Clock::duration parse_duration(std::string_view text);

// The items between commas, trimmed, without empty ones. There is at least one.
std::vector<std::string> parse_list(std::string_view text);

}  // namespace supercall
