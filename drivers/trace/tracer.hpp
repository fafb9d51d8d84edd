#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/process/child.hpp"
#include "drivers/trace/subjects.hpp"
#include "results/trace/decisions.hpp"

namespace supercall {

// What one build did with one test.
struct Trace {
  std::vector<std::string> command;
  std::string folder;
  // The engine's own, as NAME=value.
  std::vector<std::string> variables;
  // All that it printed.
  std::string log;
  Decisions decisions;
  // Why the decisions cannot be trusted, or empty. It reads on from the build's name.
  std::string failure;
};

// One build of one engine, with its options. It runs one test at a time.
class Tracer {
 public:
  Tracer() = default;
  virtual ~Tracer() = default;
  Tracer(const Tracer&) = delete;
  Tracer& operator=(const Tracer&) = delete;
  Tracer(Tracer&&) = delete;
  Tracer& operator=(Tracer&&) = delete;

  [[nodiscard]] virtual std::string description() const = 0;
  // The tiers that it is known to have.
  [[nodiscard]] virtual std::vector<std::string> tiers() const = 0;
  // Does not wait. Throws MeasureError if the build cannot be run at all.
  virtual void start(const Subject& subject) = 0;
  virtual Trace finish() = 0;
};

// Where tests run, and for how long at most.
struct TraceSetting {
  // As typed; empty for the current one.
  std::string folder;
  Clock::duration timeout = std::chrono::minutes(10);

  // Throws InputError if this machine has no such folder.
  [[nodiscard]] std::string local_folder() const;
};

// How a run went wrong, with the lines of its log that say why; empty if it did not. A run without
// an `ending` was stopped: for its log's size if `flooded`, else for its time.
std::string run_failure(const std::optional<Ending>& ending, bool flooded, std::string_view log,
                        const TraceSetting& setting);

// To put after a message: nothing, or the log's last lines, indented.
std::string log_tail(std::string_view log);

}  // namespace supercall
