#pragma once

#include <string>

// Numbers as a person reads them at a glance.
namespace supercall {

// At least three significant digits and no exponent: "0.0123", "12.3", "1234".
std::string three_digits(double value);

// "12.3k", "4.56M", "1.20G".
std::string format_si(double value);

// "12.3 ns", "4.56 us", "200 ms", "1.20 s".
std::string format_nanoseconds(double nanoseconds);

// The fraction 0.025 as "2.5%".
std::string format_percent(double fraction);

}  // namespace supercall
