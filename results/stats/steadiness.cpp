#include "results/stats/steadiness.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace supercall {
namespace {

constexpr double kLarge = 0.05;
constexpr double kSure = 0.01;
constexpr std::size_t kMinPerEnd = 4;

}  // namespace

std::optional<double> drift(const Analysis& analysis, std::size_t executable) {
  // How far each process lay from its cells' figures.
  std::map<RoundId, std::vector<double>> offsets;
  for (const std::vector<Row>& rows : analysis.benchmarks) {
    for (const Row& row : rows) {
      const std::optional<Cost>& cost = row.costs[executable];
      if (!cost || !cost->measured()) continue;
      for (const auto* processes : {&cost->processes, &cost->left_out}) {
        for (const ProcessCost& process : *processes)
          offsets[process.round].push_back(process.logarithm() - cost->logarithm.centre);
      }
    }
  }
  if (offsets.size() < 2 * kMinPerEnd) return std::nullopt;
  std::vector<double> series;
  series.reserve(offsets.size());
  for (const auto& [pair, values] : offsets) series.push_back(median(values));
  // A machine that has slowed fits fewer processes into its time, so ends of each length are tried.
  const double lengths = std::floor(std::log2(static_cast<double>(series.size()) / kMinPerEnd));
  double largest = 0;
  for (std::ptrdiff_t end = kMinPerEnd; 2 * end <= std::ssize(series); end *= 2) {
    const Location change = difference(robust_mean({series.end() - end, series.end()}),
                                       robust_mean({series.begin(), series.begin() + end}));
    const double least =
        std::max({std::log1p(kLarge), margin(change, kSure / lengths), std::abs(largest)});
    if (std::abs(change.centre) > least) largest = change.centre;
  }
  return largest == 0 ? std::nullopt : std::optional(std::expm1(largest));
}

}  // namespace supercall
