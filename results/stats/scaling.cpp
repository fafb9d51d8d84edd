#include "results/stats/scaling.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numbers>

namespace supercall {
namespace {

constexpr std::size_t kMinPoints = 4;
constexpr std::size_t kMaxSegments = 4;
// A knee changes the slope by this factor at least, and by this many standard errors: enough that
// the best of many candidates on a straight line does not pass.
constexpr double kKneeFactor = 1.2;
constexpr double kKneeErrors = 5;
// Code layout moves each depth a little off any line, the same way in every process.
constexpr double kLayoutError = 0.01;
constexpr double kLayoutErrorNs = 0.1;

// The sums of a weighted least-squares line. Those of a range are a difference of running totals.
struct Sums {
  long double count = 0, w = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;

  Sums operator-(const Sums& o) const {
    return {count - o.count, w - o.w, x - o.x, y - o.y, xx - o.xx, xy - o.xy, yy - o.yy};
  }
  [[nodiscard]] Sums with(const CurvePoint& point) const {
    const double error = std::hypot(point.standard_error, kLayoutError * point.ns, kLayoutErrorNs);
    const long double weight = 1 / (error * error);
    const long double depth = point.depth;
    return {count + 1,
            w + weight,
            x + (weight * depth),
            y + (weight * point.ns),
            xx + (weight * depth * depth),
            xy + (weight * depth * point.ns),
            yy + (weight * point.ns * point.ns)};
  }
};

struct Line {
  double slope = 0;
  double slope_error = 0;
  // Chi-squared.
  double misfit = 0;
};

class Curve {
 public:
  explicit Curve(std::span<const CurvePoint> points) : totals_(1) {
    for (const CurvePoint& point : points) totals_.push_back(totals_.back().with(point));
  }

  // Through the points from `first` to `last`, both included.
  [[nodiscard]] Line line(std::size_t first, std::size_t last) const {
    const Sums s = totals_[last + 1] - totals_[first];
    const long double xx = s.xx - (s.x * s.x / s.w);
    const long double xy = s.xy - (s.x * s.y / s.w);
    const long double misfit = std::max(0.0L, s.yy - (s.y * s.y / s.w) - (xy * xy / xx));
    // Points that scatter more than their errors say widen the slope's error.
    const long double scatter = s.count > 2 ? std::max(1.0L, misfit / (s.count - 2)) : 1;
    return {static_cast<double>(xy / xx), static_cast<double>(std::sqrt(scatter / xx)),
            static_cast<double>(misfit)};
  }

  [[nodiscard]] bool is_knee(std::size_t first, std::size_t knee, std::size_t last) const {
    const Line before = line(first, knee);
    const Line after = line(knee, last);
    const auto [lesser, greater] = std::minmax(before.slope, after.slope);
    // The errors add, since the two lines share the knee's point.
    return greater > kKneeFactor * lesser &&
           greater - lesser >
               kKneeErrors * (before.slope_error + after.slope_error) / std::numbers::sqrt2;
  }

  // Adds to `ends` the knee that improves the fit most, if any is real.
  bool split(std::vector<std::size_t>& ends) const {
    double best_gain = 0;
    std::size_t best = 0;
    for (std::size_t at = 0; at + 1 < ends.size(); ++at) {
      const auto [first, last] = std::pair(ends[at], ends[at + 1]);
      for (std::size_t knee = first + 1; knee < last; ++knee) {
        const double gain =
            line(first, last).misfit - line(first, knee).misfit - line(knee, last).misfit;
        if (gain > best_gain && is_knee(first, knee, last)) {
          best_gain = gain;
          best = knee;
        }
      }
    }
    if (best != 0) ends.insert(std::ranges::upper_bound(ends, best), best);
    return best != 0;
  }

 private:
  std::vector<Sums> totals_;
};

}  // namespace

std::vector<Segment> fit_scaling(std::span<const CurvePoint> points) {
  if (points.size() < kMinPoints) return {};
  const Curve curve(points);
  std::vector<std::size_t> ends{0, points.size() - 1};
  while (ends.size() <= kMaxSegments && curve.split(ends)) {
  }
  // A later knee can leave an earlier one with nothing to do.
  for (std::size_t at = ends.size() - 2; at > 0; --at) {
    if (!curve.is_knee(ends[at - 1], ends[at], ends[at + 1])) {
      ends.erase(std::next(ends.begin(), static_cast<std::ptrdiff_t>(at)));
    }
  }

  // Depths share their processes, so this much of their error does not average out.
  std::vector<double> relative_errors{0};
  for (const CurvePoint& point : points) {
    if (point.ns >= kResolutionNs) relative_errors.push_back(point.standard_error / point.ns);
  }
  const double shared_error = median(std::move(relative_errors));

  std::vector<Segment> segments;
  for (std::size_t at = 0; at + 1 < ends.size(); ++at) {
    const Line line = curve.line(ends[at], ends[at + 1]);
    const double half_width = margin95(
        {line.slope, std::hypot(line.slope_error, shared_error * line.slope), kMinProcesses - 1});
    segments.push_back({points[ends[at]].depth, points[ends[at + 1]].depth, line.slope,
                        line.slope - half_width, line.slope + half_width});
  }
  return segments;
}

std::vector<Segment> fit_scaling(const std::vector<Row>& rows, std::size_t executable) {
  std::vector<CurvePoint> points;
  for (const Row& row : rows) {
    const std::optional<Cost>& cost = row.costs[executable];
    if (!cost || !row.depth || !cost->ns.high) continue;
    const double high = *cost->ns.high;
    if (cost->status == Status::too_fast) {
      points.push_back({*row.depth, high / 2, high / 2});
    } else if (cost->measured() && cost->ns.value) {
      // From the interval, which also knows how few processes there were.
      points.push_back({*row.depth, *cost->ns.value, (high - *cost->ns.value) / 2});
    }
  }
  return fit_scaling(points);
}

}  // namespace supercall
