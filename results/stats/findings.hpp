#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "results/stats/analysis.hpp"

// From a ratio at each depth to what can be said of a benchmark.
namespace supercall {

// Which of a benchmark's depths a finding is about.
enum class Reach : std::uint8_t { all, only, some, rest };

struct Finding {
  std::size_t pairing = 0;
  std::size_t benchmark = 0;
  Reach reach = Reach::all;
  // In ascending order of depth.
  std::vector<const Row*> rows;
  // The geometric mean over those. Depths share processes, so its interval is the mean of theirs.
  Estimate ratio;
  Verdict verdict = Verdict::none;
  // Why there is no ratio: "failed", "not compiled", "unsupported" or "too fast to compare".
  std::string obstacle;
  // If it is inconclusive: the depth that has probably moved most, though among so many cells that
  // is not sure.
  const Row* suspect = nullptr;

  [[nodiscard]] bool is_change() const {
    return verdict == Verdict::slower || verdict == Verdict::faster;
  }
  // Whether it singles out some depths.
  [[nodiscard]] bool is_exception() const { return reach == Reach::only || reach == Reach::some; }
  // The ratio, or the bound that stands for it.
  [[nodiscard]] double figure() const;
  // How far the ratio is from 1, on a scale that is the same in both directions.
  [[nodiscard]] double size() const;
};

// Whether it sets a JIT against an interpreter, whose ratio is expected to vary with the depth.
bool is_against_interpreter(const Record& record, const Pairing& pairing);

// One for each benchmark that both sides have, over all depths but 0, which has no `super`.
// Depths that surely differ from the rest come before it, in findings of their own.
std::vector<Finding> findings_of(const Analysis& analysis, std::size_t pairing);

}  // namespace supercall
