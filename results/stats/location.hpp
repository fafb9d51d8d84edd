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

// Of at least one logarithm, those that are typical: the others are further from the median than
// both 20% and five robust standard deviations. At most a fifth are, since more than a few is how
// the thing behaves.
std::vector<double> without_outliers(std::vector<double> logarithms);

// The mean of those, with its standard error.
Location robust_mean(std::vector<double> logarithms);

// The same with every value in it, on any scale.
Location plain_mean(const std::vector<double>& values);

// left - right for independent values, with Welch's degrees of freedom.
Location difference(const Location& left, const Location& right);

// The distance from the centre beyond which the truth lies, on one side, with chance `tail`.
double margin(const Location& location, double tail);

// Half the width of the 95% interval that is reported.
double margin95(const Location& location);

}  // namespace supercall
