#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace supercall {

// For `perf stat -x`. Event names can hold commas, and so can numbers in some locales.
constexpr char kStatSeparator = '\t';

constexpr const char* kNotSupported = "not supported";
constexpr const char* kNotCounted = "not counted";

// One row of `perf stat -x`.
struct Reading {
  std::string event;
  // In ns for a clock. Empty if there is none; `problem` is then kNotSupported or kNotCounted.
  std::optional<double> count;
  std::string problem;
  // How long it was on a counter, and what fraction that is of the time it was enabled.
  double running_ns = 0;
  double coverage = 1;
};

// Empty for a line that is no such row. With -I, each row starts with a time.
std::optional<Reading> parse_reading(std::string_view line, bool has_time);

// The rows of several intervals of `perf stat -I`, as those of one. Other lines are passed over.
std::vector<Reading> sum_intervals(const std::vector<std::string>& lines);

}  // namespace supercall
