#include <benchmark/benchmark.h>

#include <algorithm>

#include "results/run/formats.hpp"
#include "tests/results/drawn_record.hpp"

namespace supercall {
namespace {

// The arguments are the numbers of shapes and of depths.
void render(benchmark::State& state, std::string_view name) {
  const Record record = testing::drawn_record(
      {"nojit", "yjit", "zjit"}, testing::depths_below(static_cast<std::size_t>(state.range(1))),
      static_cast<int>(state.range(0)));
  const Analysis analysis(record);
  const Format& format = *std::ranges::find_if(
      run_formats(), [&](const Format& it) { return it.name == name || it.extension == name; });
  std::size_t bytes = 0;
  for ([[maybe_unused]] const auto turn : state) bytes = format.render(analysis, {}).size();
  state.counters["bytes"] = static_cast<double>(bytes);
}

// Its parameter's type has another name in newer versions of the library.
constexpr auto kSizes = [](auto* family) {
  family->Args({1, 11})->Args({25, 11})->Args({1, 500})->Unit(benchmark::kMillisecond);
};

BENCHMARK_CAPTURE(render, table, "table")->Apply(kSizes);
BENCHMARK_CAPTURE(render, markdown, "markdown")->Apply(kSizes);
BENCHMARK_CAPTURE(render, csv, "csv")->Apply(kSizes);
BENCHMARK_CAPTURE(render, json, "json")->Apply(kSizes);
BENCHMARK_CAPTURE(render, gbench, "gbench")->Apply(kSizes);
BENCHMARK_CAPTURE(render, svg, ".svg")->Apply(kSizes);
BENCHMARK_CAPTURE(render, html, ".html")->Apply(kSizes);

}  // namespace
}  // namespace supercall
