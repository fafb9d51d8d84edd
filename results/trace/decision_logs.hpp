#pragma once

#include <string_view>

#include "results/trace/decisions.hpp"

// The decisions in each engine's log. What differs between equal runs, or between two installs of
// one build, is dropped: addresses, times, value numbers and folders. Other lines are passed over.
namespace supercall {

// The stderr of `jsc --dumpOptimizationTracing=1`: "[Category][Tier] text".
Decisions jsc_decisions(std::string_view log);

// Ruby's decisions read "method@file:line: text". Given an `only_file`, these keep just the methods
// and blocks that it defines.

// --zjit-dump-hir.
Decisions zjit_decisions(std::string_view log, std::string_view only_file = {});
// --yjit-log, each line followed by what --yjit-perf=codegen writes for that block.
Decisions yjit_decisions(std::string_view log, std::string_view only_file = {});
// --mjit-verbose=1.
Decisions mjit_decisions(std::string_view log, std::string_view only_file = {});

}  // namespace supercall
