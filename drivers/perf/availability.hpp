#pragma once

#include <optional>
#include <string>
#include <vector>

#include "drivers/process/child.hpp"

// What perf can do on this machine.
namespace supercall {

constexpr std::chrono::seconds kPerfPatience{30};

// `perf ARGUMENTS`, untouched by the user's locale and perf configuration, and kept off the
// network.
Command perf_command(const std::vector<std::string>& arguments);

// Why perf cannot count here, or cannot attach to `pid`, with the remedy. Empty if it can.
std::string perf_problem(std::optional<int> pid = {});

struct EventSupport {
  // Why it cannot be counted, starting with kNotSupported; empty if it can.
  std::string problem;
  // What perf calls its rows: several on a hybrid CPU or for a pattern, and with ":u" where this
  // user may not watch the kernel.
  std::vector<std::string> rows;
};

// Tries each event by itself, and answers in their order. Call it only if there is no
// perf_problem(). Throws MeasureError.
std::vector<EventSupport> event_support(const std::vector<std::string>& events);

}  // namespace supercall
