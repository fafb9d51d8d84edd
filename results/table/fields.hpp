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

Field ratio_field(const Comparison& comparison);
Field verdict_field(const Comparison& comparison);

// "yjit/nojit", or "patch/yjit vs master/yjit".
std::string pairing_name(const Record& record, const Pairing& pairing);

// "zsuper at depth 5", or a job's name.
std::string row_name(const Benchmark& benchmark, const Row& row);

}  // namespace supercall
