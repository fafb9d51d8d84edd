#pragma once

#include "results/stats/analysis.hpp"
#include "results/table/document.hpp"

namespace supercall {

// The gate's answer, what got slower and faster, what did not, what is undecided, and what to
// doubt. It has as much detail as fits that terminal.
Conclusion conclude(const Analysis& analysis, const Terminal& terminal);

}  // namespace supercall
