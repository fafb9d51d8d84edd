#include "drivers/calibrate/replay.hpp"

#include <algorithm>
#include <cmath>

#include "drivers/calibrate/choices.hpp"

namespace supercall {
namespace {

double span_ns(const Recipe& recipe) { return static_cast<double>(recipe.span()) * recipe.call_ns; }

// Every window's empty loop does the same work, so the middle one stands for all. Of the calls,
// nothing is discarded but the time that the machine gave to something else.
void add_span(Sample& sample, std::span<const Timing> windows) {
  std::vector<std::int64_t> empties;
  std::int64_t net_ns = 0;
  std::int64_t paces = 0;
  for (const Timing& window : windows) {
    empties.push_back(window.empty_ns);
    net_ns += window.net_ns();
    paces += window.pace_ns;
  }
  std::ranges::sort(empties);
  const std::int64_t empty_ns = empties[(empties.size() - 1) / 2] * std::ssize(windows);
  sample.empty_ns = {empty_ns};
  sample.call_ns = {std::max<std::int64_t>(0, net_ns - empty_ns)};
  sample.pace_ns = {paces / std::ssize(windows)};
}

}  // namespace

std::int64_t whole(double count) { return std::llround(std::max(count, 1.0)); }

std::chrono::nanoseconds nanoseconds(double ns) {
  return std::chrono::nanoseconds(std::llround(ns));
}

double window_ns(const Recipe& recipe) { return std::max(kWindowNs, recipe.least_window_ns); }

void set_span(Recipe& recipe, double span) {
  span = std::max(span, recipe.least_window_ns / recipe.call_ns);
  recipe.windows = whole(std::min(span, span * recipe.call_ns / window_ns(recipe)));
  recipe.window = whole(span / static_cast<double>(recipe.windows));
}

Order warm_order(int depth, const Recipe& recipe, std::int64_t repeats) {
  return {.depth = depth, .repeats = repeats, .turns = 2, .calls = recipe.warm_calls};
}

std::vector<Order> skip_orders(int depth, const Recipe& recipe, std::int64_t calls) {
  std::vector<Order> orders;
  for (; calls > 0; calls -= recipe.window)
    orders.push_back({.depth = depth, .calls = std::min(calls, recipe.window)});
  return orders;
}

// Threads and children would work on between pieces.
int pieces_in_span(const Recipe& recipe) {
  return recipe.alone
             ? 1
             : static_cast<int>(std::min(recipe.windows, whole(span_ns(recipe) / kPieceNs)));
}

Piece piece_of(int depth, const Recipe& recipe, int nth, int count) {
  const std::int64_t calls = recipe.window;
  const double one_ns = static_cast<double>(calls) * recipe.call_ns;
  const auto run_in = static_cast<std::int64_t>(
      std::min(std::max(kRunInCalls, static_cast<double>(calls)), kPieceNs / recipe.call_ns));
  if (recipe.short_slices) {
    // The first of its two repeats is a run-in too.
    const Order slice{depth, 2, recipe.lead, calls, calls};
    if (run_in <= calls) return {{slice}, 0, one_ns};
    return {{{depth, 2, 0, 0, (run_in - calls + 1) / 2}, slice}, 1, one_ns};
  }
  const std::int64_t windows =
      (recipe.windows * (nth + 1) / count) - (recipe.windows * nth / count);
  if (windows == 0) return {};
  // Calls between two pieces would break the span. An order without any still warms the worker.
  const bool first = recipe.windows * nth / count == 0;
  Piece piece{
      {{.depth = depth, .calls = first ? run_in : 0}}, 1, static_cast<double>(windows) * one_ns};
  const std::int64_t timed = calls - (2 * recipe.lead);
  piece.orders.resize(static_cast<std::size_t>(1 + windows), {depth, 1, recipe.lead, timed, timed});
  return piece;
}

Sample sample_of(const Recipe& recipe, std::span<const Timing> timings) {
  Sample sample{.calls = timings.front().calls * recipe.windows};
  // The timed calls' share of all that an order makes.
  const Order order = piece_of(0, recipe, 0, 1).orders.back();
  const double share = static_cast<double>(order.calls) / static_cast<double>(order.all_calls());
  std::int64_t objects = 0;
  for (const Timing& timing : timings) {
    objects += timing.objects;
    sample.collections += timing.collections;
    if (timing.gc_ns) sample.gc_ns = sample.gc_ns.value_or(0) + *timing.gc_ns;
    if (!recipe.short_slices) continue;
    sample.empty_ns.push_back(timing.empty_ns);
    sample.call_ns.push_back(timing.call_ns);
    sample.pace_ns.push_back(timing.pace_ns);
  }
  sample.objects = std::llround(static_cast<double>(objects) * share);
  if (!recipe.short_slices) add_span(sample, timings);
  return sample;
}

}  // namespace supercall
