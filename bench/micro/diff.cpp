#include <benchmark/benchmark.h>

#include "bench/ruby_bench_output.hpp"
#include "results/diff/counter_keys.hpp"
#include "results/diff/diff_tables.hpp"

namespace supercall {
namespace {

void read_ruby_bench(benchmark::State& state) {
  const std::string text = bench::ruby_bench_output(static_cast<int>(state.range(0)));
  for ([[maybe_unused]] const auto turn : state) {
    Survey survey = parse_survey(text, "output.json");
    merge_counter_keys(survey);
    benchmark::DoNotOptimize(survey);
  }
  state.SetBytesProcessed(state.iterations() * static_cast<std::int64_t>(text.size()));
  state.SetComplexityN(state.range(0));
}
BENCHMARK(read_ruby_bench)->RangeMultiplier(10)->Range(4, 400)->Complexity();

void render_diff(benchmark::State& state) {
  const Survey survey =
      parse_survey(bench::ruby_bench_output(static_cast<int>(state.range(0))), "output.json");
  for ([[maybe_unused]] const auto turn : state) {
    benchmark::DoNotOptimize(render_terminal(diff_document(survey, {}), {}));
  }
  state.SetComplexityN(state.range(0));
}
BENCHMARK(render_diff)->RangeMultiplier(10)->Range(4, 400)->Complexity();

}  // namespace
}  // namespace supercall
