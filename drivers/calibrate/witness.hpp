#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "drivers/calibrate/series.hpp"
#include "results/stats/cost.hpp"

// From a long loop to the few of its calls that stand for it. The right answer is what a call costs
// in the second half of the witness. Compiling, filling caches, periodic work and collections have
// no cases of their own here: each only makes the skip or the span longer.
namespace supercall {

// What a witness shows. Counts are of calls, from its start.
struct Testimony {
  // A stretch of `span` calls that begins soon after `skip` costs what the long loop does.
  double skip = 0;
  double span = 1;
  // Whether the cost has stopped rising or falling; and whether spans are alike as well, to the
  // very end.
  bool settled = false;
  bool even = false;
  // Until when its cost was far from the long mean.
  double large_changes = 0;
  // How many calls it takes to see those, and its slow calls. A slower executable's witness must
  // make as many.
  double reach = 0;
  Witness witness;
};

// `start_ns` is what a fresh process takes before its first call. `attempt` counts the recipes that
// have failed to agree with their witnesses.
Testimony examine(const Series& series, double start_ns, std::size_t attempt = 0);

// Completes a recipe that knows how to warm its loop. The witness had made `calls_before` calls
// when its series began.
void follow(Recipe& recipe, const Testimony& testimony, const Series& series,
            std::int64_t calls_before);

// Gives executables of like speed one skip and span, the longest that any of them needs, so that
// what little the script still drifts is the same on each.
void align(std::span<Recipe* const> recipes);

// Whether a cell's processes cost what its witness did, as far as the machine's pace and their own
// scatter let that be told.
bool agrees(const Witness& witness, const Cost& cost);

}  // namespace supercall
