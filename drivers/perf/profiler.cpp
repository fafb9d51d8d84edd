#include "drivers/perf/profiler.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/perf/availability.hpp"
#include "drivers/perf/recording.hpp"
#include "drivers/process/capture.hpp"
#include "generators/chain.hpp"
#include "generators/embedded.hpp"

namespace supercall {
namespace {

using namespace std::chrono_literals;

constexpr int kProcesses = 4;
constexpr Clock::duration kSampledTime = 800ms;

}  // namespace

InstructionCounts count_chain(Runtime& runtime, const Shape& shape, int depth) {
  const std::string program = fmt::format(
      "# frozen_string_literal: true\nmodule Chain\n{}{}"
      "[method(:measure), {}]\nend\n",
      chain_definitions(shape, depth), loop_method(shape, depth, "self.measure"),
      chain_receiver(shape, depth));
  Worker& worker = runtime.worker(0);
  worker.load(idle_program());
  worker.evaluate(fmt::format("need_frames({})", depth));
  try {
    return count_instructions(worker.evaluate(
        fmt::format("({}).call({})", embedded_ruby("listing.rb"), ruby_string(program))));
  } catch (const Uncountable& error) {
    throw MeasureError(fmt::format("cannot count {} exactly on this Ruby: {}; use --sample-only",
                                   shape.name, error.what()));
  }
}

Sampling sample_chain(Profile& profile, const Runtime& runtime, const Shape& shape, int depth,
                      const Log& log) {
  const Jit* jit = runtime.jit;
  Profile sampled = profile;
  std::string flag = jit != nullptr ? jit->perf_map_flag(runtime.version) : "";
  sampled.by_instruction = flag == "--yjit-perf=iseq";
  if (sampled.by_instruction) flag = "--yjit-perf=codegen";
  const int processes = jit != nullptr && jit->runs_a_compiler ? 1 : kProcesses;

  const Temporary folder = Temporary::folder();
  const std::string data = folder.path() + "/perf.data";
  const Workload workload = Workload::of(shape);
  Recording recording(runtime, flag, static_cast<std::size_t>(processes));
  std::vector<Trial> trials;
  while (std::ssize(trials) < processes) {
    Worker& worker = recording.worker(trials.size());
    trials.emplace_back(runtime, worker, workload, Conditions{}).add(depth);
  }
  sampled.calls = recording.record(
      trials, {"--event=cpu-clock", "--freq=5000", "--no-buildid", "--output=" + data},
      kSampledTime / processes, true, log);
  // While the workers live, perf can read the symbols inside their containers.
  const Captured script = capture(
      perf_command({"script", "--input=" + data, "--fields", kScriptFields}), kPerfPatience);
  if (!script.ending.ok()) throw MeasureError("'perf script' " + script.story);
  add_samples(sampled, script.output, recording.maps());
  if (sampled.weights.empty()) throw MeasureError("perf took no samples");
  profile = std::move(sampled);
  return {trials.size(), std::ranges::any_of(trials, [](Trial& trial) {
            return trial.loops().front().warmup.not_compiled();
          })};
}

}  // namespace supercall
