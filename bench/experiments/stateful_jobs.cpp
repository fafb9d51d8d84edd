#include "bench/experiments/stateful_jobs.hpp"

#include <fmt/format.h>

#include <array>
#include <cmath>
#include <random>

namespace supercall::bench {
namespace {

// N is the size. `work(n)` takes n steps, and W is the steady calls' steps, with the slowdown.
struct Kind {
  const char* name;
  double smallest;
  const char* prelude;
  const char* script;
  bool settles = true;
};

constexpr std::array kKinds{
    Kind{"steady", 1, "", "work(W * N)"},
    Kind{"periodic", 10, "", "work(W * N) if (i += 1) % N == 0"},
    Kind{"bursts", 20, "", "work((i += 1) % (2 * N) < N ? W : 4 * W)"},
    Kind{"many-methods", 1,
         "all = Array.new(N) { eval '->(n) { k = s = 0; (s ^= k; k += 1) while k < n; s }' }",
         "all[(i += 1) % N].call(W)"},
    Kind{"fills-cache", 20, "seen = Array.new(N)", "seen[(i += 1) % N] ||= work(1000); work(W)"},
    Kind{"drains", 10, "left = N", "work(left -= 1) if left > 0; work(W)"},
    Kind{"slows-down", 100, "", "work((i += 1) < N ? 1 : W)"},
    Kind{"invalidated", 100, "def steps = W",
         "Object.class_eval('def steps = W') if (i += 1) == N; work(steps)"},
    Kind{"allocates", 1, "def litter(n) = (Object.new while (n -= 1) >= 0)", "litter(W * N / 10)"},
    Kind{"grows", 10, "", "work(N + (i += 1))", false},
};

}  // namespace

StatefulJob stateful_job(std::uint64_t seed) {
  const Kind& kind = kKinds.at(seed % kKinds.size());
  std::mt19937_64 random(seed);
  const auto size =
      std::llround(kind.smallest * std::pow(1000, std::uniform_real_distribution()(random)));
  // The call itself is not slowed, so the steps grow by a little more than a fifth.
  return {{.name = fmt::format("{} {} (seed {})", kind.name, size, seed),
           .preludes = {fmt::format(
               "N = {}\nW = ENV['SLOW'] ? 124 : 100\ni = 0\n"
               "def work(n); k = s = 0; (s ^= k; k += 1) while k < n; s; end\n{}\n",
               size, kind.prelude)},
           .script = kind.script},
          kind.settles};
}

}  // namespace supercall::bench
