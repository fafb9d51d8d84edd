#pragma once

#include <memory>
#include <string>
#include <vector>

#include "drivers/process/child.hpp"
#include "drivers/runtime/log.hpp"

namespace supercall {

// A `perf stat` or `perf record` that is attached to some processes, and switched on and off
// through its control descriptors. It starts switched off. All of this throws MeasureError.
class PerfSession {
 public:
  PerfSession(std::vector<std::string> arguments, const std::vector<int>& pids, const Log& log);

  // Gives perf a command, "enable" or "disable", and returns the lines that it printed in answer.
  std::vector<std::string> command(const std::string& word);

  // Lets `perf record` complete its file.
  void finish();

 private:
  [[noreturn]] void fail() const;

  std::string name_;
  std::vector<std::string> lines_;
  int unanswered_ = 0;
  std::unique_ptr<Child> child_;
};

}  // namespace supercall
