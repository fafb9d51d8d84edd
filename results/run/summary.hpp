#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "results/stats/findings.hpp"
#include "results/table/document.hpp"

namespace supercall {

// The places of the pairings that a summary is about: those that the gate would judge, then the
// own baseline of each Ruby that is in none of those, such as a JIT that only one build has.
std::vector<std::size_t> main_pairings(const Analysis& analysis);

// "at depth 5 only", "over depths 5-50"; "" for a job.
std::string depths_of(const Finding& finding);

// " (probably 0.836 at depth 20)", or "" if it has no suspect.
std::string suspect_of(const Finding& finding);

// Its value without the interval, or its bound.
std::string bare_ratio(const Estimate& ratio);

// A row for each shape: its change between builds over all depths, and each JIT against its
// interpreter at a shallow and a deep one. Then the JITs' reasons. None for fewer than two shapes.
std::vector<Table> summary_tables(const Analysis& analysis);

}  // namespace supercall
