#include "drivers/passes/recording.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/passes/watched_loop.hpp"

namespace supercall {
namespace {

constexpr std::size_t kPieceBytes = 256 << 10;
constexpr std::size_t kMaxMapBytes = std::size_t{64} << 20;

// Through the worker, since the file may be in its container.
std::string fetch_map(Worker& worker) {
  const std::string path = perf_map_path(worker.hello().pid);
  std::string text;
  while (text.size() <= kMaxMapBytes) {
    const std::string piece = worker.ask(ReadFile{path, text.size(), kPieceBytes});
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
    workers_.push_back(runtime.connect(launch, options));
    workers_.back()->load(idle_program());
  }
  for (const std::unique_ptr<Worker>& worker : workers_) {
    const int pid = watchable_pid(*worker);
    // YJIT aborts if it cannot write its map.
    if (has_maps_ && launch.image) worker->ask(MakeTmp{});
    if (has_maps_ && worker->hello().pid == pid) map_files_.emplace_back(perf_map_path(pid));
  }
}

std::vector<Worker*> Recording::workers() const {
  std::vector<Worker*> all(workers_.size());
  std::ranges::transform(workers_, all.begin(), &std::unique_ptr<Worker>::get);
  return all;
}

std::int64_t Recording::record(std::span<Process> processes, std::vector<std::string> arguments,
                               Clock::duration length, const Log& log) {
  std::vector<int> pids;
  for (const Process& process : processes) pids.push_back(watchable_pid(*process.worker));
  // Watching for BPF programs would make perf take a second to end.
  arguments.insert(arguments.begin(), {"record", "--no-bpf-event"});
  PerfSession perf(std::move(arguments), pids, log);
  std::int64_t calls = 0;
  for (Process& process : processes) {
    for (const Loop& loop : process.loops)
      calls += WatchedLoop(process, loop, length).calls(perf).count;
  }
  perf.finish();
  for (std::size_t at = 0; has_maps_ && at < pids.size(); ++at)
    maps_[pids[at]] = fetch_map(*processes[at].worker);
  return calls;
}

}  // namespace supercall
