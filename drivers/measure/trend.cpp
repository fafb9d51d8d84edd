#include "drivers/measure/trend.hpp"

#include "drivers/process/errors.hpp"

namespace supercall {
namespace {

// Beyond what a change in the machine's speed does.
constexpr double kFar = 5;
constexpr double kRise = 1.5;
constexpr double kLongestReadingNs = 500e6;

}  // namespace

void Trend::accept(double ns, std::int64_t calls) {
  const bool was_rising = is_rising();
  rises_ = ns > kRise * last_ns_ ? rises_ + 1 : 0;
  last_ns_ = ns;
  if (was_rising && is_rising() && ns > kFar * first_ns_ &&
      ns * static_cast<double>(calls) > kLongestReadingNs) {
    throw MeasureError("has no one cost: the more often the script has run, the longer it takes");
  }
}

bool Trend::has_fallen() const { return kFar * last_ns_ < first_ns_; }

}  // namespace supercall
