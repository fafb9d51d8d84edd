#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "drivers/runtime/jit.hpp"
#include "drivers/runtime/launch.hpp"
#include "drivers/runtime/spec.hpp"
#include "drivers/worker/pipe_worker.hpp"
#include "generators/job.hpp"
#include "results/model/record.hpp"

namespace supercall {

constexpr std::size_t kMaxRubies = 64;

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
  // Users' code needs RubyGems.
  bool for_jobs = false;
  bool with_identity = false;
  Clock::duration timeout = std::chrono::seconds(10);
};

// An executable, ready to be started.
struct Runtime {
  Executable executable;
  Launch launch;
  WorkerOptions options;
  // Empty for the native floor.
  std::string version;
  // nullptr for the interpreter and the native floor.
  const Jit* jit = nullptr;
  // Its name is empty if there is none.
  Context context;
  // Why it cannot run at all, or empty.
  std::string failure;

  [[nodiscard]] bool runs_a_compiler() const { return jit != nullptr && jit->runs_a_compiler; }

  // The worker for the `nth` of its processes that run side by side.
  Worker& worker(std::size_t nth);

  // Tests put simulated workers in the place of real ones.
  std::function<std::unique_ptr<Worker>(const Launch&, const WorkerOptions&)> connect =
      [](const Launch& how, const WorkerOptions& with) {
        return std::make_unique<PipeWorker>(how.connection(), with);
      };
  // The one that probed this Ruby, if it has the right flags, until it is put to use.
  std::unique_ptr<PipeWorker> probed;
  std::vector<std::unique_ptr<Worker>> workers;
};

struct Lineup {
  std::vector<Runtime> runtimes;
  // What users should know about these Rubies.
  std::vector<std::string> notes;

  // Ends all the workers, side by side.
  void dismiss();
};

// Finds out what each Ruby really has, and names the executables. A Ruby or a JIT that
// does not work is a Runtime with a failure.
Lineup line_up(const LineupRequest& request, const Log& log);

}  // namespace supercall
