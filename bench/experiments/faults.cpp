#include "tests/support/faults.hpp"

#include <fmt/format.h>

#include <array>

#include "bench/experiments/experiment.hpp"

namespace supercall::bench {
namespace {

Document faults() {
  const testing::FaultInjector injector(ruby());
  // Sweeps, those that the fault struck, and those that went wrong.
  std::map<std::string, std::array<int, 3>> counts;
  Table table{.columns = {{"fault", true}, {"sweeps"}, {"struck"}, {"went wrong"}, {}}};
  for (std::uint64_t seed = 0; seed < 500; ++seed) {
    const testing::FaultOutcome outcome = injector.sweep(seed);
    auto& [sweeps, struck, wrong] = counts[outcome.fault];
    ++sweeps;
    struck += outcome.struck ? 1 : 0;
    if (outcome.problem.empty()) continue;
    ++wrong;
    table.notes.push_back(fmt::format("seed {}, {}: {}", seed, outcome.fault, outcome.problem));
  }
  for (const auto& [fault, count] : counts) {
    table.rows.push_back({{fault},
                          Field::of(count[0]),
                          Field::of(count[1]),
                          Field::of(count[2]),
                          target_field(count[2] == 0)});
  }
  return {.tables = {table}};
}

const Experiment kFaults("faults", "500 sweeps, each with a fault at a random moment", faults);

}  // namespace
}  // namespace supercall::bench
