#pragma once

#include <optional>
#include <string>

#include "results/stats/analysis.hpp"
#include "results/table/document.hpp"

// How a run's figures are worded, in every format that people read.
namespace supercall {

// "11.62 [11.45, 11.79]", the ends rounded outwards; a bound is "> 6.90"; nothing is "-".
std::string format_interval(const Estimate& estimate);

// Iterations per second, or the status where there is no such figure.
Field speed_field(const std::optional<Cost>& cost);

// Nanoseconds a call.
Field cost_field(const std::optional<Cost>& cost);

Tone tone_of(Verdict verdict);
Field ratio_field(const Comparison& comparison);
Field verdict_field(const Comparison& comparison);

// What a ratio of speeds does to the time of a call: "23% more time", "2.40 times the time".
std::string time_change(double ratio);

// "ruby 4.0.6 (...) [x86_64-linux], YJIT on".
std::string describe(const Executable& executable);

// "03b6d3f889", from RUBY_DESCRIPTION; all of that if it has none.
std::string revision_of(const Executable& executable);

// "yjit/nojit", or "patch/yjit vs master/yjit".
std::string pairing_name(const Record& record, const Pairing& pairing);

// "zsuper at depth 5", or a job's name.
std::string row_name(const Benchmark& benchmark, const Row& row);

}  // namespace supercall
