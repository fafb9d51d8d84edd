#pragma once

#include <memory>
#include <string>
#include <vector>

#include "drivers/runtime/jit.hpp"
#include "drivers/runtime/spec.hpp"
#include "drivers/runtime/worker.hpp"
#include "results/model/record.hpp"

namespace supercall {

// Which Rubies were asked for.
struct LineupRequest {
  // --ruby: each gives its interpreter and its JITs.
  std::vector<Spec> builds;
  // -e: each is taken as it is. With neither of the two, `ruby` is the one build.
  std::vector<Spec> executables;
  // Empty for all that a build has.
  std::vector<std::string> jits;
  std::string engine;
  bool native = false;
  // Whether each build must have the first one's JITs, so that losing one cannot pass a gate.
  bool same_jits = false;
  // Users' jobs need RubyGems.
  bool for_jobs = false;
  bool with_identity = false;
  Clock::duration timeout = std::chrono::seconds(10);
};

// An executable, ready to be started.
struct Runtime {
  Executable executable;
  Launch launch;
  WorkerOptions options;
  std::string version;
  // nullptr for the interpreter and the native floor.
  const Jit* jit = nullptr;
  // Why it cannot run at all, or empty.
  std::string failure;

  [[nodiscard]] bool runs_a_compiler() const { return jit != nullptr && jit->runs_a_compiler; }

  // The worker for the `lane`th of the processes that run side by side.
  Worker& worker(std::size_t lane);
  // One of its own, with more flags.
  [[nodiscard]] std::unique_ptr<Worker> worker_with(const std::vector<std::string>& flags) const;

  std::vector<std::unique_ptr<Worker>> lanes;
};

struct Lineup {
  std::vector<Runtime> runtimes;
  // What users should know about these Rubies.
  std::vector<std::string> notes;

  // Ends all the workers, side by side.
  void dismiss();
};

// Finds out what each Ruby really has, names the executables and gives each its baseline. A Ruby or
// a JIT that does not work is a Runtime with a failure.
Lineup line_up(const LineupRequest& request, const Log& log);

}  // namespace supercall
