#pragma once

#include <cstddef>
#include <set>
#include <span>
#include <vector>

#include "results/stats/process_cost.hpp"

namespace supercall {

// The processes of one of a row's cells, and the fewest of them that must count.
struct CellProcesses {
  std::vector<ProcessCost> costs;
  std::size_t required = 0;
  // A job can be slow on every executable at once, since a round's processes make the same calls.
  bool may_vary = false;
};

// The rounds that a row leaves out, for all of its cells alike. A slow process is never a reason by
// itself; there must be evidence against the machine:
// - its pace differed from that of the rounds which count,
// - a process was unusually slow, and the pace fell by as much at some time in the round, or
// - every executable was unusually slow in that round, on work that is known not to vary.
// Each cell that has processes keeps some.
std::set<RoundId> disturbed_rounds(std::span<const CellProcesses> cells);

}  // namespace supercall
