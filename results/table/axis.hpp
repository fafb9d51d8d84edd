#pragma once

#include <cstdint>
#include <vector>

namespace supercall {

enum class Scale : std::uint8_t {
  linear,
  logarithmic,
  // The logarithm of one more than the value, so that depth 0 has a place.
  logarithmic_from_zero,
};

// Maps values from `low` to `high` onto pixels from `start` to `end`.
struct Axis {
  Scale scale = Scale::linear;
  double low = 0;
  double high = 1;
  double start = 0;
  double end = 1;

  // A value outside the range goes to the edge.
  [[nodiscard]] double place(double value) const;
  // Round values in the range, at least about `spacing` pixels apart.
  [[nodiscard]] std::vector<double> ticks(double spacing) const;
};

}  // namespace supercall
