#include "drivers/calibrate/steady.hpp"

#include <algorithm>
#include <cmath>

#include "drivers/calibrate/choices.hpp"
#include "drivers/calibrate/replay.hpp"

namespace supercall {

void size_warm_up(Recipe& recipe, double call_ns, int receivers) {
  recipe.call_ns = std::max(1.0, call_ns);
  recipe.warm_calls = std::max<std::int64_t>(receivers, call_ns < kWindowNs ? kWarmCalls : 1);
}

void size_slices(Recipe& recipe, std::span<const Timing> timings) {
  const Timing& fastest = *std::ranges::min_element(timings, {}, &Timing::call_ns);
  recipe.call_ns =
      std::max(1.0, static_cast<double>(fastest.call_ns) / static_cast<double>(fastest.calls));
  recipe.short_slices = recipe.call_ns < kWindowNs;
  const double slice_ns = std::clamp(kSettlingCalls * recipe.call_ns, kShortSliceNs, kWindowNs);
  recipe.window = whole(slice_ns / recipe.call_ns);
  recipe.windows = recipe.short_slices ? 1 : whole(kPieceNs / recipe.call_ns);
}

// A cycle that is longer than a piece has its collection in only some spans, at random. That is
// still right on average, and so rare a collection adds little scatter.
void span_collections(Recipe& recipe, std::span<const Timing> windows) {
  double calls = 0;
  double ns = 0;
  // Between two windows that collected. A major collection can follow a minor one early, so the
  // longest of these is the cycle.
  double cycle = 0;
  std::optional<double> last;
  for (const Timing& window : windows) {
    calls += static_cast<double>(window.calls);
    ns += static_cast<double>(window.net_ns());
    if (window.collections == 0) continue;
    if (last) cycle = std::max(cycle, calls - *last);
    last = calls;
  }
  recipe.call_ns = std::max(1.0, ns / calls);
  recipe.short_slices = false;
  if (cycle == 0) cycle = kPieceNs / recipe.call_ns;
  set_span(recipe, cycle * std::ceil(kShortestSpanNs / recipe.call_ns / cycle));
}

}  // namespace supercall
