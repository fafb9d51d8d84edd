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

std::string program_around(std::string_view loops) {
  return fmt::format("{}\nmodule Supercall\n{}end\n{}Supercall.serve\n__END__\n",
                     embedded_ruby("worker.rb"), heap_module(), loops);
}

// No JIT compiles a class body, whatever its call threshold.
std::string interpreted_loop(const Shape& shape) {
  return fmt::format(R"(def Supercall.interpret(*arguments)
  @arguments = arguments
  class << self
  receiver, _, turns = Supercall.instance_variable_get(:@arguments)
{}  end
end
Supercall.add({}, Supercall.method(:interpret), Array.new({}))
)",
                     empty_loop(shape), kInterpretedLoop, shape.receivers);
}

// One hierarchy, and for each depth a loop of its own, so a call site of its own.
std::string hierarchy(const Shape& shape, std::span<const int> depths) {
  const int deepest = std::ranges::max(depths);
  std::string text =
      deepest > kSafeDepth ? fmt::format("Supercall.need_frames({})\n", deepest) : "";
  text += fmt::format("module Depth{}\n{}", deepest, chain_definitions(shape, deepest));
  for (const int depth : depths) {
    text += loop_method(shape, depth, fmt::format("self.loop{}", depth));
    text += fmt::format(
        "Supercall.add({0}, method(:loop{0}), {1}) {{ |receiver| result = {2}; {3} }}\n", depth,
        chain_receiver(shape, depth), chain_call(shape, depth, "0"), shape.right_answer);
  }
  return text + "end\n";
}

// A lambda sees the prelude's local variables and top-level self, and a JIT compiles it as it does
// a method. Its count ends below 0 unless the script breaks out, even on the last call.
std::string job_loop(const Job& job) {
  std::string code = job.prelude;
  code += fmt::format(R"(Supercall.add(0, lambda do |__receiver, __calls, __turns|
  while (__calls -= 1) >= 0
    {}
  end
  while (__turns -= 1) >= 0
  end
  __calls < 0 ? :looped : :broke
end, nil, :looped)
)",
                      job.script);
  if (!job.teardown.empty())
    code += fmt::format("Supercall.teardown = proc do\n{}end\n", job.teardown);
  // The code's line numbers are not the YAML file's.
  return fmt::format(R"(Supercall.age_malloc
begin
  eval({0}.dup.force_encoding('UTF-8'), TOPLEVEL_BINDING, {1})
rescue SyntaxError
  raise SyntaxError, $!.message.b.gsub(/^#{{Regexp.escape({1}.b)}}:\d+: /n, '')
end
)",
                     ruby_string(code), ruby_string(job.file));
}

}  // namespace

std::string worker_program(const Workload& workload, std::span<const int> depths) {
  if (workload.is_job()) return program_around(interpreted_loop({}) + job_loop(workload.job));
  const Shape& shape = *workload.shape;
  std::string loops = interpreted_loop(shape);
  if (shape.sharing == Sharing::hierarchy) {
    loops += hierarchy(shape, depths);
  } else {
    for (const int& depth : depths) loops += hierarchy(shape, {&depth, 1});
  }
  return program_around(loops);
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
    return fmt::format("{}# each call:\n{}\n", workload.job.prelude, workload.job.script);
  }
  constexpr int kDepth = 2;
  const Shape& shape = *workload.shape;
  return fmt::format("{}receiver = {}\n\n{}", chain_definitions(shape, kDepth),
                     chain_receiver(shape, kDepth), loop_method(shape, kDepth, "measure"));
}

}  // namespace supercall
