#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "results/stats/cost.hpp"

namespace supercall {

// A change is called only when its whole interval is further from 1 than this.
constexpr double kMinimumEffect = 0.01;

// Its absence is called only when the whole interval is this close to 1.
constexpr double kIndifference = 0.05;

enum class Verdict : std::uint8_t { none, faster, slower, no_difference, inconclusive };

// "faster", "slower", "no difference found", "inconclusive", or "" for none.
std::string_view name_of(Verdict verdict);

// Of a ratio of speeds; none if there is neither a value nor a bound.
Verdict verdict_of(const Estimate& ratio);

// How fast one cell is against another.
struct Comparison {
  // The subject's iterations per second over the baseline's.
  Estimate ratio;
  Verdict verdict = Verdict::none;
  // Of the ratio's logarithm; set where ratio.value is.
  Location logarithm;
  // The pairs behind it, or the processes of the smaller side.
  std::size_t count = 0;
  std::size_t required = 0;
  // False when the two sides come from different runs.
  bool paired = true;
  // If the machine then had another pace too: what that may have added to the ratio's logarithm.
  // The interval reaches as far as the ratio would be without it.
  double machine = 0;

  // The interval that leaves the truth outside, on each side, with chance `tail`. A bound is
  // as it was.
  [[nodiscard]] Estimate at_risk(double tail) const;

  [[nodiscard]] bool precise(double precision) const {
    return count >= required && ratio.within(precision);
  }
};

// Empty unless both sides ran as asked. Against a too-fast side it is a bound.
Comparison compare(const Cost& subject, const Cost& baseline);

}  // namespace supercall
