#include "results/history/night.hpp"

#include <fmt/format.h>

#include <boost/container_hash/hash.hpp>
#include <chrono>
#include <cmath>
#include <iomanip>
#include <numbers>
#include <sstream>

#include "results/model/input_error.hpp"
#include "results/stats/analysis.hpp"

namespace supercall {
namespace {

// A cost near the resolution is known to about a factor of two.
constexpr double kCoarseError = std::numbers::ln2 / 2;

double day_of(const std::string& started, const std::string& file) {
  std::tm time{};
  if (!(std::istringstream(started) >> std::get_time(&time, "%Y-%m-%dT%H:%M:%SZ")))
    throw InputError(fmt::format("{}: its start, '{}', is not written like 2027-01-04T03:00:00Z",
                                 file, started));
  return std::chrono::duration<double, std::chrono::days::period>(
             std::chrono::seconds(::timegm(&time)))
      .count();
}

std::vector<std::optional<std::size_t>> references_in(const Analyser& analyser, std::size_t count) {
  std::vector<std::optional<std::size_t>> references(count);
  for (std::size_t subject = 0; subject < count; ++subject) {
    // The count ends a circle, which a record that was edited can have.
    std::optional<std::size_t> pairing = analyser.primary_pairing(subject);
    for (std::size_t steps = 0; pairing && steps < count; ++steps) {
      references[subject] = analyser.pairings()[*pairing].baseline;
      pairing = analyser.primary_pairing(analyser.pairings()[*pairing].baseline);
    }
  }
  for (const Pairing& pairing : analyser.pairings()) {
    if (pairing.gated) references[pairing.subject] = pairing.baseline;
  }
  return references;
}

// A call that is too fast counts as its bound, so that one which stops being free is seen.
std::optional<double> logarithm_of(const Cost& cost) {
  if (cost.measured()) return cost.logarithm.centre;
  return cost.status == Status::too_fast ? std::optional(std::log(kResolutionNs)) : std::nullopt;
}

bool is_coarse(const Cost& cost) { return cost.ns.value.value_or(0) < 2 * kResolutionNs; }

void hold_against(Figure& figure, const Cost& cost, const Cost& reference) {
  const Comparison comparison = compare(cost, reference);
  const std::optional<double> own = logarithm_of(cost);
  const std::optional<double> theirs = logarithm_of(reference);
  boost::hash_combine(figure.code, reference.cell->libraries);
  if (reference.status == Status::unsupported) figure.status = reference.status;
  if (!own || !theirs) return;
  figure.ratio = comparison.ratio.value;
  figure.paired = comparison.paired;
  figure.coarse = is_coarse(cost) || is_coarse(reference);
  figure.cost = {figure.ratio ? -comparison.logarithm.centre : *own - *theirs,
                 comparison.logarithm.standard_error + std::abs(comparison.machine)};
}

}  // namespace

Night night_of(Record record, const std::string& file, const std::string& baseline) {
  try {
    choose_baselines(record.executables, baseline);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", file, error.what()));
  }
  record.fail_if_slower.reset();
  const Analyser analyser(record);
  Night night{file,
              record.id,
              record.started,
              day_of(record.started, file),
              record.executables,
              references_in(analyser, record.executables.size())};
  for (const Benchmark& benchmark : record.benchmarks) {
    const std::size_t code = boost::hash_value(std::tie(benchmark.source, benchmark.gc_off));
    for (const Row& row : analyser.rows(benchmark)) {
      for (std::size_t at = 0; at < row.costs.size(); ++at) {
        const std::optional<Cost>& cost = row.costs[at];
        if (!cost || night.executables[at].mode == kNative) continue;
        Figure figure{.benchmark = night.benchmarks.size(),
                      .depth = row.depth,
                      .executable = at,
                      .status = cost->status,
                      .ns = cost->ns.value,
                      .instructions = cost->cell->instructions,
                      .code = code + static_cast<std::size_t>(cost->cell->timed_once())};
        if (const std::optional<std::size_t>& reference = night.references[at]) {
          if (const std::optional<Cost>& its = row.costs[*reference])
            hold_against(figure, *cost, *its);
        } else if (const std::optional<double> own = logarithm_of(*cost)) {
          figure.cost = {*own, cost->logarithm.standard_error};
          figure.coarse = is_coarse(*cost);
          figure.pace_ns = median_of(cost->processes, &ProcessCost::driver_pace_ns);
        }
        if (figure.cost && figure.coarse) figure.cost->error = kCoarseError;
        night.figures.push_back(figure);
      }
    }
    night.benchmarks.push_back(benchmark.name);
  }
  night.figures.shrink_to_fit();
  for (const Run& run : record.merged) night.merged.push_back(run.id);
  return night;
}

}  // namespace supercall
