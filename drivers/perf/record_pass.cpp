#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <filesystem>

#include "drivers/perf/availability.hpp"
#include "drivers/perf/passes.hpp"
#include "drivers/perf/recording.hpp"
#include "drivers/perf/watched_loop.hpp"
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

class Recorder {
 public:
  Recorder(std::string events, const Plan& plan, Record& record, const Log& log)
      : events_(std::move(events)), plan_(&plan), record_(&record), log_(&log) {}

  void record(const Workload& workload, std::vector<Batch>& batches, std::size_t executable,
              const Runtime& runtime) {
    std::vector<Batch*> timed;
    for (Batch& batch : batches) {
      if (batch.workload == &workload && !timed_slots(batch, executable).empty()) {
        timed.push_back(&batch);
      }
    }
    for (std::span<Batch*> rest = timed; !rest.empty();) {
      const std::span<Batch*> some = rest.first(std::min(rest.size(), kProcessesPerFile));
      rest = rest.subspan(some.size());
      write(names_.claim(file_name(workload.name) + '.' + file_name(runtime.executable.name)), some,
            executable, runtime);
    }
  }

 private:
  void write(const std::string& name, std::span<Batch*> batches, std::size_t executable,
             const Runtime& runtime) {
    if (folder_.empty()) folder_ = new_folder();
    const std::string path = fmt::format("{}/{}.data", folder_, name);
    const Temporary partial(path + ".partial");
    for (const auto& [pid, text] : record_to(partial.path(), batches, executable, runtime)) {
      keep_map(pid, text, folder_);
    }
    std::error_code error;
    fs::rename(partial.path(), path, error);
    if (error) throw MeasureError(fmt::format("cannot write {}: {}", path, error.message()));
    log_->announce(fmt::format("recorded {}", path));
    add_note(record_->notes,
             fmt::format("perf's data files are in {}; read one with perf report -i.", folder_));
  }

  // Returns the maps.
  std::map<int, std::string> record_to(const std::string& path, std::span<Batch*> batches,
                                       std::size_t executable, const Runtime& runtime) {
    const std::string flag =
        runtime.jit != nullptr ? runtime.jit->perf_map_flag(runtime.version) : "";
    if (runtime.jit != nullptr && flag.empty()) {
      add_note(record_->notes, fmt::format("perf report cannot name the code of {}, whose JIT "
                                           "writes no map.",
                                           runtime.executable.name));
    }
    Recording recording(runtime, flag, batches.size());
    std::vector<Trial> trials;
    int loops = 0;
    for (Batch* batch : batches) {
      Worker& worker = recording.worker(trials.size());
      trials.push_back(trial_of(*plan_, *batch, executable, runtime, worker));
      loops += static_cast<int>(trials.back().loops().size());
    }
    std::vector<std::string> arguments{"--event=" + events_, "--output=" + path};
    // Only perf's cache, ~/.debug, keeps an image's symbols once its container has gone.
    if (!runtime.launch.image) arguments.emplace_back("--no-buildid-cache");
    recording.record(trials, arguments,
                     std::max(kLeastTimePerDepth, kTimePerFile / std::max(1, loops)), plan_->gc_on,
                     *log_);
    return recording.maps();
  }

  std::string events_;
  const Plan* plan_;
  Record* record_;
  const Log* log_;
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

void record_events(const std::vector<Event>& events, const Plan& plan, std::vector<Batch>& batches,
                   Lineup& lineup, Record& record, const Log& log) {
  Recorder recorder(join_events(events), plan, record, log);
  for (const Workload& workload : plan.workloads) {
    for (std::size_t at = 0; at < lineup.runtimes.size(); ++at) {
      try {
        recorder.record(workload, batches, at, lineup.runtimes[at]);
      } catch (const MeasureError& error) {
        add_note(record.errors, fmt::format("--perf-record of {} on {}: {}", workload.name,
                                            lineup.runtimes[at].executable.name, error.what()));
      }
    }
  }
}

}  // namespace supercall
