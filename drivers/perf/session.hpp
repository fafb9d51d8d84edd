#pragma once

#include <memory>
#include <string>
#include <vector>

#include "drivers/process/child.hpp"
#include "drivers/process/log.hpp"

namespace supercall {

// A `perf stat` or `perf record` that is attached to some processes, and switched on and off
// through its control descriptors. It starts switched off. All of this throws MeasureError.
class PerfSession {
 public:
  PerfSession(std::vector<std::string> arguments, const std::vector<int>& pids, const Log& log);

  void enable() { command("enable"); }

  // Switches perf off, and returns what it has printed since the last command. For `perf stat -I`
  // that includes the interval in which this happened.
  std::vector<std::string> disable();

  // Lets `perf record` complete its file.
  void finish();

 private:
  // Returns the lines that came before its acknowledgement.
  std::vector<std::string> command(const std::string& word);
  void await(const std::function<bool()>& done);
  [[noreturn]] void fail() const;

  std::string name_;
  std::vector<std::string> lines_;
  std::optional<std::vector<std::string>> answer_;
  std::unique_ptr<Child> child_;
};

}  // namespace supercall
