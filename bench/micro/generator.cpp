#include <benchmark/benchmark.h>

#include "generators/workload.hpp"

namespace supercall {
namespace {

void generate_worker(benchmark::State& state) {
  const Workload workload = Workload::of(catalogue().front());
  const int depth = static_cast<int>(state.range(0));
  for ([[maybe_unused]] const auto turn : state) {
    benchmark::DoNotOptimize(worker_program(workload, {&depth, 1}));
  }
  state.SetComplexityN(depth);
}
BENCHMARK(generate_worker)->RangeMultiplier(10)->Range(50, 50'000)->Complexity();

}  // namespace
}  // namespace supercall
