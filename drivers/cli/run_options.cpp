#include "drivers/cli/run_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <random>

#include "drivers/cli/values.hpp"
#include "results/model/input_error.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

using namespace std::chrono_literals;
using Text = const std::string&;

std::vector<std::string> jit_names() {
  std::vector<std::string> names;
  for (const Jit& jit : jits()) names.emplace_back(jit.name);
  return names;
}

template <class T>
void extend(std::vector<T>& all, std::vector<T> more) {
  std::ranges::move(more, std::back_inserter(all));
}

}  // namespace

Option engine_option(std::string& engine) {
  return {.names = "--engine",
          .value = "ENGINE",
          .help = "What runs 'docker://IMAGE' (default: docker, else podman)",
          .set = store(engine),
          .choices = {"docker", "podman"}};
}

std::vector<Option> RunOptions::ruby_options() {
  const auto versions = [this](VersionManager manager) {
    return
        [this, manager](Text it) { extend(rubies.executables, parse_version_specs(it, manager)); };
  };
  return {
      {.names = "--ruby",
       .value = "COMMAND",
       .help = "A build, as '[NAME::]COMMAND': its interpreter and its JITs (default: ruby)",
       .set = [this](Text it) { extend(rubies.builds, parse_specs(it)); },
       .repeatable = true},
      {.names = "--jit",
       .value = "NAMES",
       .help = fmt::format("Only these JITs of each build: {}", fmt::join(jit_names(), ",")),
       .set = [this](Text it) { add_jits(it); },
       .suggestions = jit_names(),
       .repeatable = true},
      {.names = "-e,--executables",
       .value = "COMMAND",
       .help = "Executables as given, '[NAME::]COMMAND;...'; the first is the baseline",
       .set = [this](Text it) { add_executables(it); },
       .repeatable = true},
      {.names = "--rbenv",
       .value = "VERSIONS",
       .help = "Like -e, by rbenv version: '[NAME::]VERSION FLAGS;...'",
       .set = versions(VersionManager::rbenv),
       .repeatable = true},
      {.names = "--chruby",
       .value = "VERSIONS",
       .help = "Like -e, by chruby version",
       .set = versions(VersionManager::chruby),
       .repeatable = true},
      {"--native", "", "Add the same depth of plain C++ calls, as 'native'", enable(rubies.native)},
      baseline_option(baseline),
      engine_option(rubies.engine),
  };
}

std::vector<Option> RunOptions::sampling_options() {
  return {
      {"--precision", "PERCENT", "Stop when each ratio's 95% interval is this close (default: 2%)",
       [this](Text it) { precision = parse_percent(it, 0.0001, 1); }},
      {"--max-time", "TIME",
       "Start no round after this, but for the first two (default: 30s or more)",
       [this](Text it) { plan.max_time = parse_duration(it); }},
      {"--timeout", "TIME",
       "Give up on a worker that is this late (default: 10s; 60s for your code)",
       [this](Text it) { timeout_ = parse_duration(it); }},
      {"--seed", "N", "Fix the order in which executables take turns",
       [this](Text it) {
         seed_ = parse_number<std::uint64_t>(it);
         if (!seed_)
           throw InputError(fmt::format("'{}' is not a whole number from 0 to 2^64-1", it));
       }},
      {.names = "--gc",
       .value = "MODE",
       .help = "With off, collect only between slices (default: on)",
       .set = [this](Text it) { plan.gc_off = it == "off"; },
       .choices = {"on", "off"}},
      gate_option(fail_if_slower, "Exit 1 if a cell is surely this much slower than its baseline"),
  };
}

std::vector<Option> RunOptions::options() {
  std::vector<Option> all = selection.options();
  extend(all, ruby_options());
  extend(all, sampling_options());
  all.push_back({"--jit-stats", "", "Also record each JIT's counters, in a pass of their own",
                 enable(jit_stats)});
  extend(all, perf.options());
  extend(all, outputs.options());
  all.push_back(
      {"-v,--verbose", "", "Show the commands, and each worker's own output", enable(verbose)});
  return all;
}

void RunOptions::add_executables(const std::string& text) {
  try {
    extend(rubies.executables, parse_specs(text));
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}; {}", error.what(), kCodeHint));
  }
}

void RunOptions::add_jits(const std::string& names) {
  for (const std::string& name : parse_list(boost::to_lower_copy(names))) {
    if (find_jit(name) == nullptr) {
      throw InputError(fmt::format("'{}' is not one of {}", name, fmt::join(jit_names(), ", ")));
    }
    if (std::ranges::count(rubies.jits, name) == 0) rubies.jits.push_back(name);
  }
}

void RunOptions::complete() {
  const auto refuse = [](bool wrong, const std::string& problem) {
    if (wrong) throw InputError(problem);
  };
  selection.load(plan);
  rubies.for_jobs = !std::ranges::all_of(plan.workloads, &Workload::known_steady);
  refuse(rubies.native && plan.workloads.front().is_job(),
         "jobs have no depths; leave out --native");
  refuse(!rubies.jits.empty() && rubies.builds.empty() && !rubies.executables.empty(),
         "--jit chooses among the JITs of --ruby; with -e, put the JIT's flag in the command");
  refuse(rubies.builds.size() + rubies.executables.size() > kMaxRubies,
         fmt::format("that is over the limit of {} Rubies", kMaxRubies));

  plan.seed = seed_ ? *seed_ : std::random_device{}();
  rubies.timeout = timeout_.value_or(rubies.for_jobs ? 60s : 10s);
  perf.complete();
  rubies.same_jits = fail_if_slower.has_value();
  rubies.with_identity = outputs.need_identity();
}

}  // namespace supercall
