#pragma once

#include <cstddef>
#include <optional>

#include "results/stats/analysis.hpp"

namespace supercall {

// By what fraction an executable's costs rose from its first processes to its last
// (negative if they fell). Empty unless that is both large and sure.
std::optional<double> drift(const Analysis& analysis, std::size_t executable);

}  // namespace supercall
