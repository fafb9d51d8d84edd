#include "generators/exports.hpp"

#include <fmt/format.h>
#include <yaml-cpp/emitter.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "generators/benchmark_file.hpp"
#include "generators/chain.hpp"
#include "generators/workload.hpp"

namespace supercall {
namespace {

std::string heading(const Shape& shape, int depth) {
  return boost::replace_all_copy(
             fmt::format("# {} at depth {}: {}", shape.name, depth, shape.description), "\n",
             "\n# ") +
         '\n';
}

std::string set_up(const Shape& shape, int depth) {
  return fmt::format("{}receiver = {}\n", chain_definitions(shape, depth),
                     chain_receiver(shape, depth));
}

std::string script(const Shape& shape, int depth) {
  return fmt::format(R"({}{}
# A JIT compiles methods, never a loop at the top level.
{}
def seconds(*arguments)
  start = Process.clock_gettime(Process::CLOCK_MONOTONIC)
  method(:measure).call(*arguments)
  Process.clock_gettime(Process::CLOCK_MONOTONIC) - start
end

{}
{}.times {{ seconds(receiver, {}, 2) }} # until it is compiled; raise this with the call threshold
Heap.make_room(Heap.sizes_used {{ seconds(receiver, 200, 0) }})
n = 16
n *= 2 while seconds(receiver, n, 0) < 0.02
ns = Array.new(9) {{ (seconds(receiver, n, 0) - seconds(receiver, 0, n)) * 1e9 / n }}.sort[4]
puts RUBY_DESCRIPTION
puts ns < 1 ? 'under 1 ns per call' : format('%.2f ns per call, %.0f i/s', ns, 1e9 / ns)
)",
                     heading(shape, depth), set_up(shape, depth),
                     loop_method(shape, depth, "measure"), ruby_module("heap.rb"),
                     depth <= 100 ? 12'000 : 100, std::max(4, shape.receivers));
}

std::string worker(const Shape& shape, int depth) {
  return worker_program(Workload::of(shape), {&depth, 1});
}

std::string benchmark_driver(const Shape& shape, int depth) {
  const bool in_turn = shape.receivers > 1;
  std::string prelude = "\n" + set_up(shape, depth) + (in_turn ? "turn = 0\n" : "");
  prelude.pop_back();
  YAML::Emitter name;
  name << fmt::format("{}-{}", shape.name, depth);
  return fmt::format(
      "{}prelude: |{}\nbenchmark:\n  {}: |\n    {}\n", heading(shape, depth),
      boost::replace_all_copy(prelude, "\n", "\n  "), name.c_str(),
      boost::replace_all_copy(chain_call(shape, depth, "(turn += 1)"), "\n", "\n    "));
}

std::string ruby_bench(const Shape& shape, int depth) {
  // A thousand entries, so that the loop is compiled within ruby-bench's first iteration.
  return fmt::format(R"({}# Save it in ruby-bench's benchmarks folder.
require_relative '../harness/loader'

{}
{}
run_benchmark(100) do
  1000.times {{ measure(receiver, {}, 0) }}
end
)",
                     heading(shape, depth), set_up(shape, depth),
                     loop_method(shape, depth, "measure"),
                     std::max(shape.receivers, 5'000 / (depth + 1)));
}

std::string entry(const Shape& shape, int /*depth*/) { return shapes_file({&shape, 1}); }

constexpr std::array kExports{Export{"script", script}, Export{"worker", worker},
                              Export{"benchmark-driver", benchmark_driver},
                              Export{"ruby-bench", ruby_bench}, Export{"shape", entry}};

}  // namespace

std::span<const Export> exports() { return kExports; }

}  // namespace supercall
