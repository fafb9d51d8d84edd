#include <benchmark/benchmark.h>

#include "drivers/cli/values.hpp"
#include "drivers/runtime/launch.hpp"
#include "generators/benchmark_file.hpp"
#include "generators/workload.hpp"
#include "results/model/record_file.hpp"
#include "results/run/run_data.hpp"
#include "results/stats/scaling.hpp"
#include "tests/support/parts.hpp"
#include "tests/support/synthetic.hpp"

namespace supercall {
namespace {

Record record_of(benchmark::State& state, std::uint64_t seed = 1) {
  state.SetComplexityN(state.range(0));
  return testing::sweep_costing(
      parse_depths("1.." + std::to_string(state.range(0))),
      [](const std::string&, int depth) { return 30.0 * depth; }, seed);
}

constexpr auto kByDepths = [](auto* benchmark) {
  benchmark->RangeMultiplier(10)->Range(10, 10'000)->Complexity();
};

void protocol_round_trip(benchmark::State& state) {
  const std::string ruby = testing::ruby_path("4.0");
  if (ruby.empty()) {
    state.SkipWithError("run scripts/test first");
    return;
  }
  PipeWorker worker(Launch{{ruby, "--disable-gems"}}.connection(), {});
  const std::vector<int> depths{1};
  worker.load(worker_program(Workload::of(catalogue().front()), depths));
  const std::vector<Order> orders{{.depth = 1, .repeats = 2}};
  for ([[maybe_unused]] const auto turn : state) benchmark::DoNotOptimize(worker.ask(Time{orders}));
}
BENCHMARK(protocol_round_trip)->UseRealTime();

void estimate_and_fit(benchmark::State& state) {
  const Record record = record_of(state);
  for ([[maybe_unused]] const auto turn : state) {
    benchmark::DoNotOptimize(fit_scaling(Analysis(record).benchmarks[0], 0));
  }
}
BENCHMARK(estimate_and_fit)->Apply(kByDepths);

void read_record(benchmark::State& state) {
  const Record record = record_of(state);
  const std::string text = render_record(Analysis(record));
  for ([[maybe_unused]] const auto turn : state)
    benchmark::DoNotOptimize(parse_record(text, "run.json"));
}
BENCHMARK(read_record)->Apply(kByDepths);

void merge_records(benchmark::State& state) {
  const std::vector<Record> records{record_of(state, 1), record_of(state, 2)};
  for ([[maybe_unused]] const auto turn : state) benchmark::DoNotOptimize(testing::merged(records));
}
BENCHMARK(merge_records)->Apply(kByDepths);

void read_jobs(benchmark::State& state) {
  std::string yaml = "prelude: a = 1\nbenchmark:\n";
  for (std::int64_t job = 0; job < state.range(0); ++job) yaml += "  - a + 1\n";
  for ([[maybe_unused]] const auto turn : state)
    benchmark::DoNotOptimize(parse_benchmarks(yaml, "jobs.yml", "/jobs.yml"));
  state.SetComplexityN(state.range(0));
}
BENCHMARK(read_jobs)->Apply(kByDepths);

}  // namespace
}  // namespace supercall
