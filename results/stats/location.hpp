#pragma once

#include <cstddef>
#include <vector>

namespace supercall {

// Where a set of values is centred, and how well that is known.
struct Location {
  double centre = 0;
  double standard_error = 0;
  // Degrees of freedom; 0 when there are too few values for an interval.
  double freedom = 0;
};

double median(std::vector<double> values);

// How many of `count` values trimmed_mean sets aside at each end.
std::size_t trimmed_per_side(std::size_t count);

// The trimmed mean of at least one value, with Tukey and McLaughlin's standard error.
Location trimmed_mean(std::vector<double> values);

// left - right for independent values, with Welch's degrees of freedom.
Location difference(const Location& left, const Location& right);

// The distance from the centre beyond which the truth lies, on one side, with chance `tail`.
double margin(const Location& location, double tail);

// Half the width of the 95% interval that is reported.
double margin95(const Location& location);

}  // namespace supercall
