#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "drivers/worker/requests.hpp"
#include "results/model/record.hpp"

// From a recipe to the orders that carry it out, and from their timings to a sample.
namespace supercall {

// Rounded, and at least 1.
std::int64_t whole(double count);

std::chrono::nanoseconds nanoseconds(double ns);

// How long one entry into the loop should last.
double window_ns(const Recipe& recipe);

// Splits about so many calls into windows.
void set_span(Recipe& recipe, double span);

Order warm_order(int depth, const Recipe& recipe, std::int64_t repeats);

// So many untimed calls, in the recipe's windows.
std::vector<Order> skip_orders(int depth, const Recipe& recipe, std::int64_t calls);

// Orders that are sent together. The first few are not timed: they fill the caches again after
// another process.
struct Piece {
  std::vector<Order> orders;
  std::size_t untimed = 0;
  // Roughly what the timed calls take.
  double ns = 0;
};

// The fewest pieces that a span should be run in, with partners between them.
int pieces_in_span(const Recipe& recipe);

// A short slice; or the `nth` of a span's `count` consecutive pieces, which may be empty.
Piece piece_of(int depth, const Recipe& recipe, int nth, int count);

// From the timed orders of all of one process's pieces.
Sample sample_of(const Recipe& recipe, std::span<const Timing> timings);

}  // namespace supercall
