#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "drivers/measure/process.hpp"
#include "drivers/schedule/scheduler.hpp"

namespace supercall {

// What a script turns out to need before its first call.
struct Needs {
  explicit Needs(std::size_t executables) : object_sizes(executables) {}

  // By executable: room on the heap.
  std::vector<std::vector<int>> object_sizes;
  // All of the CPUs.
  bool alone = false;
};

// Runs each warm process's one loop without a gap, for a second and then for as long as its cost
// still moves, and completes its recipe or fails it. Returns false, early, if the script has shown
// more `needs` than these processes were given.
bool hear_witnesses(std::span<Process> processes, Needs& needs, const Budget& budget,
                    std::size_t attempt);

}  // namespace supercall
