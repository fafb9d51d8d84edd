#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "generators/job.hpp"
#include "generators/shape.hpp"

namespace supercall {

constexpr int kMaxDepth = 100'000;

// In place of a depth: an empty loop that no JIT compiles, to tell compiled code by.
constexpr int kInterpretedLoop = -1;

// What a worker is asked to run: a shape, or a job, which has the one depth 0.
struct Workload {
  std::string name;
  const Shape* shape = nullptr;
  Job job;

  static Workload of(const Shape& shape) { return {std::string(shape.name), &shape, {}}; }
  static Workload of(const Job& job) { return {job.name, nullptr, job}; }

  [[nodiscard]] bool is_job() const { return shape == nullptr; }
  // Whether every call is known to do the same work. Code that we did not write may not.
  [[nodiscard]] bool known_steady() const { return !is_job(); }
  // Two processes of a job could clash over its files.
  [[nodiscard]] bool runs_side_by_side() const { return !is_job(); }
  // The methods that one call must pass through, where that is known.
  [[nodiscard]] std::optional<int> frames(int depth) const {
    return is_job() ? std::nullopt : std::optional(depth + shape->bottom_frames);
  }
  [[nodiscard]] int receivers() const { return is_job() ? 1 : shape->receivers; }
  [[nodiscard]] std::string needs_ruby() const {
    return is_job() ? job.needs_ruby : std::string(shape->needs_ruby);
  }
};

// All that a worker reads before its first request.
std::string worker_program(const Workload& workload, std::span<const int> depths);

// A worker with no loops, to evaluate things in.
std::string idle_program();

// Splits ascending depths into groups that are each small enough for one process.
std::vector<std::vector<int>> group_depths(const Workload& workload, std::span<const int> depths);

// The code for a reader: a job's own, or a shape's at a small depth.
std::string sample_source(const Workload& workload);

}  // namespace supercall
