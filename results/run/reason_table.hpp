#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/run/run_tables.hpp"

// Why a JIT is slow, from the counters of `run --jit-stats`. Without those the tables have no rows.
namespace supercall {

Table reason_table(const Analysis& analysis, const Section& section);

// What one reason costs one executable, over the benchmarks whose main reason it is.
struct Loss {
  std::string executable;
  std::string cause;
  // What a call of each takes more than in the interpreter, at its deepest depth, added up. Empty
  // if there is no interpreter to go by, or if the JIT is still the faster on all of them.
  std::optional<double> ns;
  // The largest loss first.
  std::vector<std::string> benchmarks;
};

// The largest first.
std::vector<Loss> losses(const Analysis& analysis);
Table reason_summary(const Analysis& analysis);

}  // namespace supercall
