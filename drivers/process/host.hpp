#pragma once

#include <chrono>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "results/model/record.hpp"

// This machine. The calls that only Linux has are all here; elsewhere nothing is pinned or found.
namespace supercall {

Machine this_machine();

// The CPUs that we may run on; at least 1.
int allowed_cpus();

// One of those for each core. Where nothing can be
// pinned, just -1.
std::vector<int> separate_cpus();

// The time of a fixed run of additions on this CPU, as in a Ruby worker's reading of the pace.
std::chrono::nanoseconds pace_here();

// That of each CPU just now. On a shared machine, each has neighbours of its own.
std::map<int, std::chrono::nanoseconds> paces_of(const std::vector<int>& cpus);

// The CPU that we are on, or -1.
int current_cpu();

// Where a process says that it lives; "-" for what it cannot tell.
struct Place {
  std::string boot_id;
  std::string pid_namespace;
};

Place this_place();

// Our number for the process that is `pid` at `place`; empty unless it runs on this kernel.
std::optional<int> host_pid(int pid, const Place& place);

// This program's own file.
std::string own_program();

// Holds a process on one CPU while it lasts, if the process is allowed there. 0 is this process.
class Pin {
 public:
  Pin(int pid, int cpu);
  ~Pin();
  Pin(const Pin&) = delete;
  Pin& operator=(const Pin&) = delete;
  Pin(Pin&&) = delete;
  Pin& operator=(Pin&&) = delete;

  [[nodiscard]] bool holds() const { return !before_.empty(); }

 private:
  int pid_;
  std::vector<int> before_;
};

}  // namespace supercall
