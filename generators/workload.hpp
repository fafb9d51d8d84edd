#pragma once

#include <memory>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "generators/job.hpp"
#include "generators/shape.hpp"

namespace supercall {

constexpr int kMaxDepth = 100'000;

// In place of a depth: an empty loop that no JIT compiles, to tell compiled code by.
constexpr int kInterpretedLoop = -1;
// A report's empty turn calls an empty block, which would hide whether its loop is compiled. This
// is the same loop without that call.
constexpr int kBareLoop = -2;

// What a worker is asked to run: a shape, or a job, which has the one depth 0.
struct Workload {
  std::string name;
  std::shared_ptr<const Shape> shape;
  Job job;
  // Those with the same number, unless it is 0, are to be compared with the first of them.
  int comparison = 0;
  // The name of the workload that it is compared with, or empty.
  std::string versus;
  // The executables on which a report's script does not make it.
  std::set<std::string> lacking;

  static Workload of(const Shape& shape) { return {shape.name, std::make_shared<Shape>(shape)}; }
  static Workload of(const Job& job) { return {job.name, nullptr, job}; }

  [[nodiscard]] bool is_job() const { return shape == nullptr; }
  // Whether every call is known to do the same work. Code that we did not write may not.
  [[nodiscard]] bool known_steady() const { return !is_job() && shape->is_ours(); }
  // Two processes of a job could clash over its files.
  [[nodiscard]] bool runs_side_by_side() const { return !is_job(); }
  // The methods that one call must pass through, where that is known.
  [[nodiscard]] std::optional<int> frames(int depth) const {
    if (!known_steady()) return std::nullopt;
    return (depth * shape->level_frames) + shape->bottom_frames;
  }
  // The loop whose empty turn shows whether that depth's is compiled.
  [[nodiscard]] int proof_loop(int depth) const {
    return job.form == Form::block_report || job.form == Form::counted_report ? kBareLoop : depth;
  }
  [[nodiscard]] int receivers() const { return is_job() ? 1 : shape->receivers; }
  [[nodiscard]] std::string needs_ruby() const {
    return is_job() ? job.needs_ruby : shape->needs_ruby;
  }
};

// All that a worker reads before its first request. A job's context goes before its prelude.
// What is timed `once` gets the allocator as a new process has it, and not as a long run would.
std::string worker_program(const Workload& workload, std::span<const int> depths,
                           const Context& context = {}, bool once = false);

// A worker with no loops, to evaluate things in.
std::string idle_program();

// Splits ascending depths into groups that are each small enough for one process.
std::vector<std::vector<int>> group_depths(const Workload& workload, std::span<const int> depths);

// The code for a reader: a job's own, or a shape's at a small depth.
std::string sample_source(const Workload& workload);

}  // namespace supercall
