#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "drivers/passes/perf_passes.hpp"
#include "drivers/passes/recording.hpp"
#include "drivers/perf/availability.hpp"
#include "drivers/process/files.hpp"
#include "results/text/names.hpp"

namespace supercall {
namespace {

using namespace std::chrono_literals;
namespace fs = std::filesystem;

constexpr const char* kFolder = "supercall-perf";
constexpr std::size_t kProcessesPerFile = 32;
constexpr std::size_t kLongestName = 60;
// A file's time is shared equally between its depths.
constexpr Clock::duration kTimePerFile = 300ms;
constexpr Clock::duration kLeastTimePerDepth = 10ms;

std::string new_folder() {
  for (int number = 1;; ++number) {
    const std::string name = fmt::format("{}-{}", kFolder, number);
    std::error_code error;
    if (fs::create_directory(name, error)) return name;
    if (error && error != std::errc::file_exists) {
      throw MeasureError(fmt::format("cannot make the folder {}: {}", name, error.message()));
    }
  }
}

// Jobs and executables can be called anything.
std::string file_name(const std::string& name) {
  std::string plain = name.substr(0, kLongestName);
  std::ranges::replace_if(
      plain, [](unsigned char letter) { return std::isalnum(letter) == 0 && letter != '-'; }, '_');
  return plain;
}

// perf report looks nowhere but in /tmp, which does not last, so the folder gets a copy.
void keep_map(int pid, std::string text, const std::string& folder) {
  const std::string path = perf_map_path(pid);
  write_file(folder / fs::path(path).filename(), text);
  // Anyone can put a link in /tmp, and writing would follow it.
  std::error_code ignored;
  if (const fs::file_status status = fs::symlink_status(path, ignored);
      fs::exists(status) && !fs::is_regular_file(status)) {
    throw MeasureError(fmt::format("{} is in the way, and is no plain file", path));
  }
  // An older process of that number may have left one, for a recording that someone still wants.
  if (const std::string older = read_setting(path); !older.empty()) text = older + '\n' + text;
  write_file(path, text);
}

// Each look is one file.
class RecordPass : public Pass {
 public:
  RecordPass(std::string events, const TimedRun& timed)
      : Pass({.name = "--perf-record", .together = kProcessesPerFile}),
        events_(std::move(events)),
        timed_(&timed) {}

  std::vector<Worker*> workers(Runtime& runtime, std::size_t count) override {
    const std::string flag =
        runtime.jit != nullptr ? runtime.jit->perf_map_flag(runtime.version) : "";
    if (runtime.jit != nullptr && flag.empty()) {
      add_note(timed_->record.notes,
               fmt::format("perf report cannot name the code of {}, whose JIT "
                           "writes no map.",
                           runtime.executable.name));
    }
    recording_ = std::make_unique<Recording>(runtime, flag, count);
    return recording_->workers();
  }

  void look(std::span<Process> processes) override {
    const Runtime& runtime = *processes.front().runtime;
    if (folder_.empty()) folder_ = new_folder();
    const std::string name = names_.claim(file_name(processes.front().group->workload->name) + '.' +
                                          file_name(runtime.executable.name));
    const std::string path = fmt::format("{}/{}.data", folder_, name);
    const Temporary partial(path + ".partial");
    std::vector<std::string> arguments{"--event=" + events_, "--output=" + partial.path()};
    // Only perf's cache, ~/.debug, keeps an image's symbols once its container has gone.
    if (!runtime.launch.image) arguments.emplace_back("--no-buildid-cache");
    std::int64_t loops = 0;
    for (const Process& process : processes) loops += std::ssize(process.loops);
    recording_->record(processes, arguments,
                       std::max<Clock::duration>(kLeastTimePerDepth, kTimePerFile / loops),
                       timed_->log);
    std::error_code error;
    fs::rename(partial.path(), path, error);
    if (error) throw MeasureError(fmt::format("cannot write {}: {}", path, error.message()));
    timed_->log.announce(fmt::format("recorded {}", path));
    add_note(timed_->record.notes,
             fmt::format("perf's data files are in {}; read one with perf report -i.", folder_));
  }

  // The recording takes its workers' own maps with it, so ours are written after it has gone.
  void done() override {
    const std::map<int, std::string> maps = recording_->maps();
    recording_.reset();
    for (const auto& [pid, text] : maps) keep_map(pid, text, folder_);
  }

 private:
  std::string events_;
  const TimedRun* timed_;
  std::unique_ptr<Recording> recording_;
  std::string folder_;
  UniqueNames names_;
};

}  // namespace

std::vector<Event> recordable(const std::vector<Event>& events, const Log& log) {
  check_writable(fmt::format("{}.data", kFolder));
  std::vector<Event> supported;
  std::string problems;
  for (const Event& event : events) {
    const std::string problem = event_support({join_events({event})}).front().problem;
    if (problem.empty()) {
      supported.push_back(event);
    } else {
      problems += fmt::format("{} is {}; ", event.label(), problem);
    }
  }
  if (supported.empty()) {
    throw MeasureError(fmt::format("--perf-record: {}cpu-clock works everywhere", problems));
  }
  if (!problems.empty()) log.announce(fmt::format("--perf-record: {}recording the rest", problems));
  return supported;
}

void record_events(const std::vector<Event>& events, const TimedRun& timed) {
  RecordPass pass(join_events(events), timed);
  run_pass(pass, timed);
}

}  // namespace supercall
