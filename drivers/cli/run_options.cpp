#include "drivers/cli/run_options.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <filesystem>
#include <random>

#include "drivers/cli/values.hpp"
#include "drivers/process/files.hpp"
#include "results/model/input_error.hpp"
#include "results/text/names.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

using namespace std::chrono_literals;
using Text = const std::string&;

constexpr std::size_t kMaxRubies = 64;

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

std::vector<Option> RunOptions::work_options() {
  std::vector<std::string> shapes = shape_names();
  shapes.emplace_back("all");
  return {
      {"MAX", "N", "The deepest chain (default: 50)", [this](Text it) { max_ = parse_depth(it); }},
      {"STEP", "N", "The distance between depths (default: 5)",
       [this](Text it) { step_ = parse_count(it, 1, kMaxDepth); }},
      {"--depths", "LIST", "These depths instead: 0,1,2,10..50:10",
       [this](Text it) { plan.depths = parse_depths(it); }},
      {.names = "--shape",
       .value = "NAMES",
       .help = "Shapes, with commas between them, or 'all' (default: zsuper)",
       .set = [this](Text it) { add_shapes(it); },
       .suggestions = std::move(shapes),
       .repeatable = true},
      {.names = "--file",
       .value = "FILE",
       .help = "Run the jobs of a benchmark-driver YAML file instead of shapes",
       .set = [this](Text it) { add_jobs(expand_home(it)); },
       .repeatable = true},
  };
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
       .set = [this](Text it) { extend(rubies.executables, parse_specs(it)); },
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
      {"--timeout", "TIME", "Give up on a worker that is this late (default: 10s; 60s with --file)",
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
  std::vector<Option> all = work_options();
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

void RunOptions::add_shapes(const std::string& names) {
  const auto add = [this](const Shape& shape) {
    if (std::ranges::count(plan.workloads, &shape, &Workload::shape) == 0) {
      plan.workloads.push_back(Workload::of(shape));
    }
  };
  for (const std::string& name : parse_list(names)) {
    if (name == "all") {
      std::ranges::for_each(catalogue(), add);
    } else {
      add(parse_shape(name));
    }
  }
}

void RunOptions::add_jobs(const std::string& file) {
  try {
    for (Job& job : parse_jobs(read_file(file, kMaxJobFileBytes), file)) {
      job.name = valid_utf8(job.name);
      // So that require_relative and __dir__ work.
      job.file = std::filesystem::absolute(file);
      plan.workloads.push_back(Workload::of(job));
    }
  } catch (const JobFileError& error) {
    throw InputError(error.what());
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
  if (plan.workloads.empty()) add_shapes("zsuper");
  const auto jobs = std::ranges::count_if(plan.workloads, &Workload::is_job);
  rubies.for_jobs = jobs > 0;
  refuse(jobs > 0 && jobs < std::ssize(plan.workloads), "give --shape or --file, not both");
  refuse(jobs > 0 && (max_ || !plan.depths.empty() || rubies.native),
         "the jobs of --file have no depths; leave out MAX, --depths and --native");
  refuse(max_ && !plan.depths.empty(), "give MAX and STEP or --depths, not both");
  refuse(!rubies.jits.empty() && rubies.builds.empty() && !rubies.executables.empty(),
         "--jit chooses among the JITs of --ruby; with -e, put the JIT's flag in the command");
  refuse(rubies.builds.size() + rubies.executables.size() > kMaxRubies,
         fmt::format("that is over the limit of {} Rubies", kMaxRubies));

  if (plan.depths.empty()) {
    const int deepest = max_.value_or(50);
    plan.depths = parse_depths(fmt::format("0..{}:{}", deepest, step_));
    if (plan.depths.back() != deepest) plan.depths.push_back(deepest);
  }
  UniqueNames names;
  for (Workload& workload : plan.workloads) workload.name = names.claim(workload.name);
  plan.seed = seed_ ? *seed_ : std::random_device{}();
  rubies.timeout = timeout_.value_or(jobs > 0 ? 60s : 10s);
  perf.complete();
  rubies.same_jits = fail_if_slower.has_value();
  rubies.with_identity = outputs.need_identity();
}

}  // namespace supercall
