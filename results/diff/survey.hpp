#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "results/model/record.hpp"
#include "results/stats/cost.hpp"

// What `diff` compares, whether ruby-bench wrote it or `run` did.
namespace supercall {

constexpr std::size_t kMaxBuilds = 64;

// A counter that is not here is 0, and one without a value was not a number.
using CounterValues = std::map<std::string, std::optional<double>, std::less<>>;

// What one build did on one benchmark.
struct Outcome {
  // ruby-bench's, all from one process.
  std::vector<double> iteration_ns;
  // With the warm-up.
  std::size_t iterations = 0;
  std::optional<double> max_rss;
  // A record's.
  std::optional<Cost> cost;

  // Empty if it has no counters.
  std::string jit;
  CounterValues counters;
  // It ran without the stats flag, so a counter that is not here is unknown.
  bool stats_off = false;
  std::vector<std::string> remarks;

  [[nodiscard]] std::optional<double> counter(std::string_view key) const;
};

// One benchmark, at one depth.
struct Entrant {
  std::string name;
  std::optional<int> depth;
  // Equal where the same thing was measured.
  std::string setup;
  // By build; a build that did not run it has none.
  std::map<std::size_t, Outcome> outcomes;
  std::vector<std::string> remarks;

  [[nodiscard]] std::string label() const;
};

struct Survey {
  std::string file;
  // Of ruby-bench's, only the names and descriptions are known.
  std::vector<Executable> builds;
  // The place of each one's baseline, as pair_up() gives it.
  std::vector<std::optional<std::size_t>> baselines;
  std::vector<Entrant> entrants;
  std::vector<std::string> notes;
  // What the costs point into. Empty for ruby-bench's output.
  std::vector<std::shared_ptr<const Record>> records;

  // Once the builds are in.
  void find_baselines();
  // The baseline of a build's baseline, and so on. Builds that share it are rivals.
  [[nodiscard]] std::size_t root_of(std::size_t build) const;
};

// Whether sums and quotients of such figures stay finite.
bool is_sane_figure(double figure);

// These throw InputError.

// Either kind of file.
Survey parse_survey(std::string_view text, const std::string& file);

// Compares each build with its namesake in `before`.
Survey survey_against(Survey after, Survey before);

// Keeps those benchmarks, or all if there are no names, and checks that there is a comparison.
void select_benchmarks(Survey& survey, const std::vector<std::string>& names);

}  // namespace supercall
