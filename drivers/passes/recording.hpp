#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "drivers/measure/process.hpp"
#include "drivers/process/janitor.hpp"

namespace supercall {

// Where perf looks for the names of a process's JIT code.
std::string perf_map_path(int pid);

// Workers whose JIT names its code, and one `perf record` of their loops. They all live until this
// object ends, since perf misses whatever a process maps while it is switched off. Their maps go
// with them. All of this throws MeasureError.
class Recording {
 public:
  // `map_flag` makes the JIT write its map; it may be empty.
  Recording(const Runtime& runtime, const std::string& map_flag, std::size_t processes);

  [[nodiscard]] std::vector<Worker*> workers() const;

  // Runs the calls of each loop in these workers' warm processes for `length`, under
  // `perf record ARGUMENTS`. Returns how many calls that was.
  std::int64_t record(std::span<Process> processes, std::vector<std::string> arguments,
                      Clock::duration length, const Log& log);

  // The text of each process's map, by our number for the process.
  [[nodiscard]] const std::map<int, std::string>& maps() const { return maps_; }

 private:
  bool has_maps_;
  std::map<int, std::string> maps_;
  // Before the workers, so that they are removed after those have ended.
  std::deque<Temporary> map_files_;
  std::vector<std::unique_ptr<Worker>> workers_;
};

}  // namespace supercall
