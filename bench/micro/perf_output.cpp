#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "results/profile/perf_stat.hpp"
#include "results/profile/profile_tables.hpp"

namespace supercall {
namespace {

void parse_stat_row(benchmark::State& state) {
  for ([[maybe_unused]] const auto turn : state) {
    benchmark::DoNotOptimize(
        parse_reading("1.0\t2.35\tmsec\ttask-clock\t2351234\t100.00\t\t", true));
  }
}
BENCHMARK(parse_stat_row);

// As many samples as map entries.
void attribute_samples(benchmark::State& state) {
  std::string map;
  std::string script;
  for (std::int64_t at = 0; at < state.range(0); ++at) {
    map +=
        fmt::format("{:x} 14 [JIT] {}\n", at * 16, at % 2 == 0 ? "gen_send_iseq" : "invokesuper");
    script += fmt::format("7 200000 {:x} [unknown] (/tmp/perf-7.map)\n", at * 16);
  }
  for ([[maybe_unused]] const auto turn : state) {
    Profile profile{.by_instruction = true};
    add_samples(profile, script, {{7, map}});
    benchmark::DoNotOptimize(profile_rows(profile, true));
  }
  state.SetComplexityN(state.range(0));
}
BENCHMARK(attribute_samples)->RangeMultiplier(10)->Range(1'000, 100'000)->Complexity();

}  // namespace
}  // namespace supercall
