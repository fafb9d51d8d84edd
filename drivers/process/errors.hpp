#pragma once

#include <csignal>
#include <exception>
#include <stdexcept>

namespace supercall {

// Something could not be measured: exit status 125.
struct MeasureError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Thrown from a wait when SIGINT, SIGTERM or SIGHUP has arrived, and for a closed stdout: exit
// status 128 + signal.
struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  [[nodiscard]] const char* what() const noexcept override {
    return signal == SIGPIPE ? "stdout was closed" : "interrupted";
  }
  int signal;
};

}  // namespace supercall
