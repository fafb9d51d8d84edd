#include "drivers/worker/native_chain.hpp"

#include <benchmark/benchmark.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include "drivers/worker/protocol.hpp"

namespace supercall {
namespace {

// Each level is a function of its own, as each is a method of its own in Ruby. A deeper chain
// takes several laps through a second set.
constexpr int kLevels = 256;

// The barrier after each call is what keeps it from becoming a jump.
template <int level>
[[gnu::noinline]] void native_level() {
  if constexpr (level > 0) native_level<level - 1>();
  asm volatile("");
}

using Level = void (*)();

template <int level>
[[gnu::noinline]] void native_lap(int laps, Level rest) {
  if constexpr (level > 0) {
    native_lap<level - 1>(laps, rest);
  } else if (laps > 1) {
    native_lap<kLevels - 1>(laps - 1, rest);
  } else {
    rest();
  }
  asm volatile("");
}

template <int... level>
constexpr std::array<Level, kLevels> levels(std::integer_sequence<int, level...> /*all*/) {
  return {&native_level<level>...};
}

struct Stopwatch : benchmark::BenchmarkReporter {
  std::chrono::duration<double> elapsed{};

  bool ReportContext(const Context& /*context*/) override { return true; }
  void ReportRuns(const std::vector<Run>& runs) override {
    elapsed = std::chrono::duration<double>(runs.front().real_accumulated_time);
  }
};

std::chrono::nanoseconds time_loop(std::int64_t turns, auto body) {
  if (turns == 0) return {};
  benchmark::ClearRegisteredBenchmarks();
  benchmark::RegisterBenchmark("native", [body](benchmark::State& state) {
    for ([[maybe_unused]] const auto turn : state) body();
  })->Iterations(turns);
  Stopwatch stopwatch;
  benchmark::RunSpecifiedBenchmarks(&stopwatch, "native");
  return std::chrono::duration_cast<std::chrono::nanoseconds>(stopwatch.elapsed);
}

Timing run_order(const Order& order) {
  Timing timing{.calls = order.calls};
  for (std::int64_t repeat = 0; repeat < order.repeats; ++repeat) {
    timing.empty_ns = time_native_turns(order.turns).count();
    timing.call_ns = time_native_calls(std::max(order.depth, 0), order.calls).count();
  }
  timing.pace_ns = pace_here().count();
  return timing;
}

}  // namespace

std::chrono::nanoseconds time_native_calls(int depth, std::int64_t calls) {
  static constexpr std::array kChain = levels(std::make_integer_sequence<int, kLevels>());
  const Level top = kChain.at(static_cast<std::size_t>(depth % kLevels));
  const int laps = depth / kLevels;
  if (laps == 0) return time_loop(calls, [top] { top(); });
  return time_loop(calls, [=] { native_lap<kLevels - 1>(laps, top); });
}

std::chrono::nanoseconds time_native_turns(std::int64_t turns) {
  return time_loop(turns, [] { asm volatile(""); });
}

void serve_native() {
  int answers = 0;
  const auto answer = [&](const std::string& text) {
    std::cout << frame(++answers, text) << std::flush;
  };
  // As Ruby does, it reads a program first; its own loops stand in for that.
  std::string line;
  while (std::getline(std::cin, line) && line != "__END__") {
  }
  const Hello hello{.pid = ::getpid(), .jit = kNative, .place = this_place()};
  answer(hello_answer(hello));
  while (std::getline(std::cin, line)) answer(answer_to(line, hello, run_order));
}

}  // namespace supercall
