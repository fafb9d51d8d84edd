#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "drivers/runtime/launch.hpp"
#include "drivers/worker/pipe_worker.hpp"
#include "results/model/record.hpp"

namespace supercall {

// What a command turned out to run.
struct Ruby {
  // With what the probe learnt about its environment.
  Launch launch;
  std::string description;
  std::string version;
  // The JITs that it was built with, and the one that is on (or kNoJit).
  std::vector<std::string> jits;
  std::string jit_on;
  // As the interpreter saw them, after any wrapper. Empty where it cannot tell.
  std::vector<std::string> arguments;
  // As Executable has them.
  std::map<std::string, std::string> environment;
  std::string compiler;
  std::vector<std::string> compiler_flags;
  // MJIT's C compiler, if it is not there.
  std::string missing_compiler;
  // What makes it a debug or dev build, or empty.
  std::string debug_option;
  std::string identity;
  Machine machine;
  // Still running, with `launch`.
  std::unique_ptr<PipeWorker> worker;
  std::string stderr_tail;
};

// Starts a Ruby, so that several can start at once, and then asks it.
class Probe {
 public:
  Probe(Launch launch, WorkerOptions options);
  // Throws MeasureError.
  Ruby finish(bool with_identity);

 private:
  void start();

  Ruby ruby_;
  WorkerOptions options_;
};

}  // namespace supercall
