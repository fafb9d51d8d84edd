#include "generators/workload.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "generators/chain.hpp"
#include "generators/embedded.hpp"

namespace supercall {
namespace {

constexpr std::size_t kDepthsPerGroup = 64;
constexpr int kLevelsPerGroup = 2'000;
// Deeper chains may not fit the stack, and N subclasses take memory in proportion to N squared.
constexpr int kSafeDepth = 5'000;

std::string program_around(std::string_view loops, std::string_view modules = "") {
  return fmt::format("{}\nmodule Supercall\n{}{}end\n{}Supercall.serve\n__END__\n",
                     embedded_ruby("worker.rb"), ruby_module("heap.rb"), modules, loops);
}

// No JIT compiles a class body, whatever its call threshold.
std::string interpreted_loop(std::string_view loop, std::string_view receiver) {
  return fmt::format(R"(def Supercall.interpret(*arguments)
  @arguments = arguments
  class << self
  receiver, _, turns = Supercall.instance_variable_get(:@arguments)
{}  end
end
Supercall.add({}, Supercall.method(:interpret), {})
)",
                     loop, kInterpretedLoop, receiver);
}

// The chain, and for each depth a loop of its own, so a call site of its own.
std::string hierarchy(const Shape& shape, std::span<const int> depths) {
  std::string text = chain_definitions(shape, std::ranges::max(depths));
  for (const int depth : depths) {
    text += loop_method(shape, depth, fmt::format("self.loop{}", depth));
    text += fmt::format(
        "Supercall.add({0}, method(:loop{0}), ({1}\n)) {{ |receiver|\nresult = {2}\n{3}\n}}\n",
        depth, chain_receiver(shape, depth), chain_call(shape, depth, "0"),
        chain_check(shape, depth));
  }
  return text;
}

// A user's shape has a process for each depth, and so the top level to itself.
std::string chain_loops(const Shape& shape, std::span<const int> depths) {
  const int deepest = std::ranges::max(depths);
  const std::string guard =
      deepest > kSafeDepth ? fmt::format("Supercall.need_frames({})\n", deepest) : "";
  if (shape.is_ours())
    return fmt::format("{}module Depth{}\n{}end\n", guard, deepest, hierarchy(shape, depths));
  return fmt::format("{}Supercall.age_malloc\nSupercall::Job.chain({}, {})\n", guard,
                     ruby_string(shape.file), ruby_string(hierarchy(shape, depths)));
}

std::string shape_program(const Shape& shape, std::span<const int> depths) {
  std::string loops =
      interpreted_loop(empty_loop(shape), fmt::format("Array.new({})", shape.receivers));
  if (shape.sharing == Sharing::hierarchy) {
    loops += chain_loops(shape, depths);
  } else {
    for (const int& depth : depths) loops += chain_loops(shape, {&depth, 1});
  }
  return program_around(loops, shape.is_ours() ? "" : ruby_module("job.rb"));
}

// A call of job.rb or suite.rb.
std::string job_loop(const Job& job, const Context& context) {
  const std::string file = ruby_string(job.file);
  const std::string script = ruby_string(job.script);
  if (job.form == Form::program) return fmt::format("Job.program({}, {})", file, script);
  if (job.form == Form::suite) return fmt::format("Suite.list({}, {})", file, script);
  if (job.form != Form::snippet) {
    return fmt::format("Suite.measure({}, {}, {}, {})", file, script, ruby_string(job.label),
                       job.namesakes);
  }
  std::string preludes = ruby_string(context.prelude);
  for (const std::string& prelude : job.preludes) preludes += ", " + ruby_string(prelude);
  return fmt::format("Job.snippet({}, [{}], {}, {})", file, preludes, script,
                     ruby_string(job.teardown));
}

}  // namespace

std::string worker_program(const Workload& workload, std::span<const int> depths,
                           const Context& context, bool once) {
  if (!workload.is_job()) return shape_program(*workload.shape, depths);
  const Job& job = workload.job;
  std::string modules(ruby_module("job.rb"));
  if (job.form != Form::snippet && job.form != Form::program) modules += ruby_module("suite.rb");
  const std::string turn = workload.proof_loop(0) == kBareLoop ? "receiver&.call" : "";
  return program_around(
      fmt::format("{}{}Supercall::{}\n", interpreted_loop(countdown("turns", turn), "nil"),
                  once ? "" : "Supercall.age_malloc\n", job_loop(job, context)),
      modules);
}

std::string idle_program() { return program_around(""); }

std::vector<std::vector<int>> group_depths(const Workload& workload, std::span<const int> depths) {
  if (workload.is_job()) return {{0}};
  const Sharing sharing = workload.shape->sharing;
  std::vector<std::vector<int>> groups;
  int levels = 0;
  for (const int depth : depths) {
    const bool full =
        sharing == Sharing::hierarchy ? depth > kSafeDepth : levels + depth > kLevelsPerGroup;
    if (groups.empty() || sharing == Sharing::nothing || full ||
        groups.back().size() == kDepthsPerGroup) {
      groups.emplace_back();
      levels = 0;
    }
    groups.back().push_back(depth);
    levels += depth;
  }
  return groups;
}

std::string sample_source(const Workload& workload) {
  if (workload.is_job()) {
    const Job& job = workload.job;
    if (job.form != Form::snippet) return job.script;
    std::string text;
    for (const Context& context : job.contexts)
      text += fmt::format("# in the context {}:\n{}\n", context.name, context.prelude);
    if (!text.empty()) text += "# in all:\n";
    for (const std::string& prelude : job.preludes) text += prelude + '\n';
    return fmt::format("{}# each call:\n{}\n", text, job.script);
  }
  constexpr int kDepth = 2;
  const Shape& shape = *workload.shape;
  return fmt::format("{}receiver = {}\n\n{}", chain_definitions(shape, kDepth),
                     chain_receiver(shape, kDepth), loop_method(shape, kDepth, "measure"));
}

}  // namespace supercall
