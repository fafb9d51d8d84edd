#include "drivers/perf/recording.hpp"

#include <fmt/format.h>

#include "drivers/perf/watched_loop.hpp"
#include "generators/chain.hpp"

namespace supercall {
namespace {

constexpr std::size_t kPieceBytes = 256 << 10;
constexpr std::size_t kMaxMapBytes = std::size_t{64} << 20;

// YJIT aborts if it cannot write its map, and a bare image has no place for that. Podman gives such
// an image a root folder that even its owner must first make writable.
constexpr std::string_view kMakeTmp =
    "(File.chmod(0o755, '/'); Dir.mkdir('/tmp')) unless Dir.exist?('/tmp')";

// Through the worker, since the file may be in its container.
std::string fetch_map(Worker& worker) {
  const std::string path = ruby_string(perf_map_path(worker.hello().pid));
  std::string text;
  while (text.size() <= kMaxMapBytes) {
    const std::string piece = worker.evaluate(fmt::format(
        "File.binread({0}, {1}, {2}) if File.exist?({0})", path, kPieceBytes, text.size()));
    text += piece;
    if (piece.size() < kPieceBytes) return text;
  }
  throw MeasureError(fmt::format("its JIT's map is larger than {} MiB", kMaxMapBytes >> 20));
}

}  // namespace

std::string perf_map_path(int pid) { return fmt::format("/tmp/perf-{}.map", pid); }

Recording::Recording(const Runtime& runtime, const std::string& map_flag, std::size_t processes)
    : has_maps_(!map_flag.empty()) {
  Launch launch = runtime.launch;
  if (has_maps_) launch.flags.push_back(map_flag);
  // An idle process tells its number before any code is compiled, and exec keeps that number.
  WorkerOptions options = runtime.options;
  options.exits = false;
  for (std::size_t at = 0; at < processes; ++at) {
    workers_.push_back(std::make_unique<Worker>(launch, options));
    workers_.back()->load(runtime.executable.mode == kNative ? "" : idle_program());
  }
  for (const std::unique_ptr<Worker>& worker : workers_) {
    pids_.push_back(watchable_pid(*worker));
    if (has_maps_ && launch.image) worker->evaluate(kMakeTmp);
    if (has_maps_ && worker->hello().pid == pids_.back()) {
      map_files_.emplace_back(perf_map_path(pids_.back()));
    }
  }
}

std::int64_t Recording::record(std::span<Trial> trials, std::vector<std::string> arguments,
                               Clock::duration length, bool gc_on, const Log& log) {
  Trial::warm_up(trials);
  for (std::size_t at = 0; at < trials.size(); ++at) {
    trials[at].require_success();
    pids_[at] = watchable_pid(worker(at));
  }
  // Watching for BPF programs would make perf take a second to end.
  arguments.insert(arguments.begin(), {"record", "--no-bpf-event"});
  PerfSession perf(std::move(arguments), pids_, log);
  std::int64_t calls = 0;
  for (Trial& trial : trials) {
    for (Loop& loop : trial.loops()) {
      calls += WatchedLoop(trial, loop, gc_on, 0).call_for(perf, length);
    }
  }
  perf.finish();
  for (std::size_t at = 0; has_maps_ && at < pids_.size(); ++at) {
    maps_[pids_[at]] = fetch_map(worker(at));
  }
  Trial::finish(trials, false);
  return calls;
}

}  // namespace supercall
