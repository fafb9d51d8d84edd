#pragma once

#include <cstddef>
#include <string>

#include "drivers/process/child.hpp"

namespace supercall {

constexpr std::size_t kMaxCapturedBytes = std::size_t{256} << 20;

struct Captured {
  Ending ending;
  std::string output;
  std::string errors;
  // "exited with status 1" and the end of its stderr.
  std::string story;
};

// Runs a command to its end with `input` on its stdin. Throws MeasureError if it cannot start,
// takes longer than `timeout` or prints more than kMaxCapturedBytes.
Captured capture(const Command& command, Clock::duration timeout, std::string_view input = {});

}  // namespace supercall
