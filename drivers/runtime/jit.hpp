#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/process/child.hpp"

namespace supercall {

// Whether `version`, such as "3.4.1", is `least`, such as "3.4", or later.
bool version_at_least(std::string_view version, std::string_view least);

// What we know of one JIT. The flags depend on Ruby's version.
struct Jit {
  std::string_view name;
  std::string (*switch_on)(std::string_view version);
  // "--flag" or "--flag=value": added unless the command has that flag.
  std::vector<std::string> (*harness_flags)(std::string_view version, bool for_jobs);
  // Makes it count what it does; empty if it cannot. `counters` is Ruby for a Hash of the counts.
  std::string (*counters_flag)(std::string_view version);
  std::string_view counters;
  // Makes it name its code, by method, in /tmp/perf-PID.map; empty if it cannot.
  std::string (*perf_map_flag)(std::string_view version);
  // It runs a C compiler for every method: minutes, and temporary files.
  bool runs_a_compiler = false;
};

std::span<const Jit> jits();
// nullptr if there is none.
const Jit* find_jit(std::string_view name);

// With `--enable yjit` as `--enable=yjit`, and likewise --disable.
std::vector<std::string> with_features_joined(const std::vector<std::string>& flags);

// The JIT that a flag is an option of: "yjit" for --yjit-stats or --enable=yjit, "jit" for --jit.
std::optional<std::string> jit_of_flag(std::string_view flag);

// The JIT that these flags switch on, in the same terms; empty for none.
std::string jit_asked_for(const std::vector<std::string>& flags);

// The changes that keep the environment from switching a JIT on, given its RUBYOPT.
Environment without_jit_settings(std::string_view rubyopt);

}  // namespace supercall
