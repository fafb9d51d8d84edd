#pragma once

#include <vector>

#include "results/run/run_tables.hpp"
#include "results/table/chart.hpp"

namespace supercall {

// Costs, then each kind of ratio. Those with nothing to draw are left out.
std::vector<Chart> section_charts(const Analysis& analysis, const Section& section);

// A row for each shape, at its deepest depth. It has no rows unless there are several shapes.
Section overview(const Analysis& analysis, const std::vector<Section>& sections);

// Whether it is one shape at one depth. Its charts then add nothing to the overview's.
bool has_one_depth(const Section& section);

}  // namespace supercall
