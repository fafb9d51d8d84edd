#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "results/stats/analysis.hpp"

namespace supercall {

struct CurvePoint {
  int depth = 0;
  double ns = 0;
  double standard_error = 0;
};

// A stretch of depths over which each level adds the same cost. Two segments meet at a knee.
struct Segment {
  int from = 0;
  int to = 0;
  double ns_per_level = 0;
  double low = 0;
  double high = 0;
};

// Straight segments through points of ascending depth. Empty for fewer than four points.
std::vector<Segment> fit_scaling(std::span<const CurvePoint> points);

// The same for one executable's measured cells.
std::vector<Segment> fit_scaling(const std::vector<Row>& rows, std::size_t executable);

}  // namespace supercall
