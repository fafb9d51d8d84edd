#include "drivers/passes/profiler.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/measure/calibration.hpp"
#include "drivers/passes/recording.hpp"
#include "drivers/passes/runner.hpp"
#include "drivers/perf/availability.hpp"
#include "drivers/process/capture.hpp"
#include "generators/chain.hpp"

namespace supercall {
namespace {

using namespace std::chrono_literals;

constexpr int kProcesses = 4;
constexpr Clock::duration kSampledTime = 800ms;

class ProfilePass : public Pass {
 public:
  ProfilePass(Profile profile, int processes, const Log& log)
      : Pass({.name = "sampling", .processes = processes, .together = kProcesses}),
        sampled(std::move(profile)),
        log_(&log) {}

  std::vector<Worker*> workers(Runtime& runtime, std::size_t count) override {
    std::string flag = runtime.jit != nullptr ? runtime.jit->perf_map_flag(runtime.version) : "";
    sampled.by_instruction = flag == "--yjit-perf=iseq";
    if (sampled.by_instruction) flag = "--yjit-perf=codegen";
    recording_ = std::make_unique<Recording>(runtime, flag, count);
    return recording_->workers();
  }

  void look(std::span<Process> processes) override {
    const Temporary folder = Temporary::folder();
    const std::string data = folder.path() + "/perf.data";
    sampled.calls = recording_->record(
        processes, {"--event=cpu-clock", "--freq=5000", "--no-buildid", "--output=" + data},
        kSampledTime / std::ssize(processes), *log_);
    // While the workers live, perf can read the symbols inside their containers.
    const Captured script = capture(
        perf_command({"script", "--input=" + data, "--fields", kScriptFields}), kPerfPatience);
    if (!script.ending.ok()) throw MeasureError("'perf script' " + script.story);
    add_samples(sampled, script.output, recording_->maps());
    if (sampled.weights.empty()) throw MeasureError("perf took no samples");
    sampling = {processes.size(), std::ranges::any_of(processes, [](const Process& it) {
                  return it.has_jit() && !it.loops.front().compiled;
                })};
  }

  Profile sampled;
  Sampling sampling;

 private:
  const Log* log_;
  std::unique_ptr<Recording> recording_;
};

}  // namespace

InstructionCounts count_chain(Runtime& runtime, const Shape& shape, int depth) {
  const std::string program =
      fmt::format("{}{}[method(:measure), ({}\n)]\n", chain_definitions(shape, depth),
                  loop_method(shape, depth, "self.measure"), chain_receiver(shape, depth));
  Worker& worker = runtime.worker(0);
  worker.load(idle_program());
  return count_instructions(worker.ask(ListBytecode{program, depth, shape.file}));
}

Sampling sample_chain(Profile& profile, Lineup& lineup, const Shape& shape, int depth,
                      const Log& log) {
  const Plan plan{.workloads = {Workload::of(shape)}, .depths = {depth}};
  Record record;
  const std::vector<Group> groups = lay_out(plan, lineup, record);
  const TimedRun timed{groups, lineup, record, budget_for(plan, record), log};
  calibrate(groups.front(), lineup, timed.budget);
  const Cell& cell = record.benchmarks.front().cells.front();
  if (!cell.failure.empty())
    throw MeasureError(fmt::format("{}: {}", cell.executable, cell.failure));

  ProfilePass pass(profile, lineup.runtimes.front().runs_a_compiler() ? 1 : kProcesses, log);
  run_pass(pass, timed);
  if (!record.errors.empty()) throw MeasureError(record.errors.front());
  profile = std::move(pass.sampled);
  return pass.sampling;
}

}  // namespace supercall
