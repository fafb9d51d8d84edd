#pragma once

#include <string>
#include <string_view>

#include "drivers/process/child.hpp"
#include "drivers/process/log.hpp"
#include "results/table/document.hpp"

// Results go to stdout, and all else to stderr.
namespace supercall {

// Throws Interrupted(SIGPIPE) if nobody reads stdout, and MeasureError if it cannot be written.
void print(std::string_view text);

// "supercall: message". Its lines are made safe for a terminal.
void complain(std::string_view message);

// Stdout's width and colour; a pipe or a file has no limit.
Terminal stdout_terminal();

// Says things on stderr, and with `verbose` the details too.
Log console_log(bool verbose);

// Shows on stderr, if that is a terminal, once the work has taken a second.
class ProgressBar {
 public:
  ProgressBar();
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ProgressBar(ProgressBar&&) = delete;
  ProgressBar& operator=(ProgressBar&&) = delete;

  // From 0 to 1. The bar never goes back.
  void advance(double fraction);

 private:
  void draw() const;

  Clock::time_point start_ = Clock::now();
  double fraction_ = 0;
};

}  // namespace supercall
