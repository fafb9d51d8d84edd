#pragma once

#include <optional>
#include <string>
#include <vector>

#include "drivers/cli/definition.hpp"
#include "drivers/cli/outputs.hpp"
#include "drivers/cli/perf_options.hpp"
#include "drivers/cli/selection.hpp"
#include "drivers/runtime/lineup.hpp"
#include "drivers/schedule/plan.hpp"

namespace supercall {

// What `run` was asked.
class RunOptions {
 public:
  // They refer to this object.
  std::vector<Option> options();

  // Checks the options against each other and fills in the defaults. Throws InputError.
  void complete();

  Selection selection;
  Plan plan;
  LineupRequest rubies;
  RunOutputs outputs;
  double precision = 0.02;
  std::optional<double> fail_if_slower;
  std::string baseline;
  PerfOptions perf;
  bool jit_stats = false;
  bool verbose = false;

 private:
  std::vector<Option> ruby_options();
  std::vector<Option> sampling_options();
  void add_executables(const std::string& text);
  void add_jits(const std::string& names);

  std::optional<std::uint64_t> seed_;
  std::optional<Clock::duration> timeout_;
};

// --engine, for each command that takes a Ruby.
Option engine_option(std::string& engine);

}  // namespace supercall
