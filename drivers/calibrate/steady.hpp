#pragma once

#include <span>

#include "drivers/worker/requests.hpp"
#include "results/model/record.hpp"

// Recipes for loops whose calls are known to do the same work, which need no witness.
namespace supercall {

// Sets how a loop is warmed, from what one of its first calls took.
void size_warm_up(Recipe& recipe, double call_ns, int receivers);

// Sets short slices, or a span if one call is too slow for those, from `timings` of one size.
void size_slices(Recipe& recipe, std::span<const Timing> timings);

// For a loop that allocates: makes its span a whole number of the collector's cycles, from the
// windows of a brief watch.
void span_collections(Recipe& recipe, std::span<const Timing> windows);

}  // namespace supercall
