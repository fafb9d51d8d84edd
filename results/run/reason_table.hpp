#pragma once

#include <string>
#include <string_view>

#include "results/run/run_tables.hpp"

// Why a JIT is slow, from the counters of `run --jit-stats`. Without those the tables have no rows.
namespace supercall {

// The commonest fallback or exit: "invokesuper is not specialised, 5 dynamic sends per call".
std::string main_reason(std::string_view jit, const JitCounters& counters);

Table reason_table(const Analysis& analysis, const Section& section);

// Each shape's at its deepest depth.
Table reason_summary(const Analysis& analysis);

}  // namespace supercall
