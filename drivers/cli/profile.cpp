#include <fmt/format.h>

#include <memory>

#include "drivers/cli/chain_options.hpp"
#include "drivers/cli/commands.hpp"
#include "drivers/cli/console.hpp"
#include "drivers/cli/run_options.hpp"
#include "drivers/passes/profiler.hpp"
#include "drivers/passes/watched_loop.hpp"
#include "drivers/perf/availability.hpp"
#include "drivers/process/files.hpp"
#include "results/model/input_error.hpp"
#include "results/profile/profile_tables.hpp"
#include "results/table/fields.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

struct ProfileOptions {
  LineupRequest rubies{.executables = {parse_spec("ruby")}};
  ChainOptions chain;
  TableOutput output;
  std::string folded;
  bool specialized = false;
  bool count_only = false;
  bool sample_only = false;
  bool verbose = false;
};

// Returns false if perf was usable and still failed.
bool add_times(const ProfileOptions& options, Lineup& lineup, Profile& profile, Document& document,
               const Log& log) {
  Runtime& runtime = lineup.runtimes.front();
  std::string problem = perf_problem();
  if (problem.empty() && !runtime.launch.local) problem = attach_problem(runtime);
  const bool usable = problem.empty();
  try {
    if (!usable) throw MeasureError(problem);
    const Sampling sampling =
        sample_chain(profile, lineup, options.chain.shape(), options.chain.depth, log);
    document.preamble.back() += fmt::format(", {} calls in {}", profile.calls,
                                            counted(sampling.processes, "process", "es"));
    if (sampling.not_compiled) {
      document.notes.emplace_back("not-compiled: the JIT is on but never ran this loop.");
    }
    if (!profile.by_instruction) {
      document.notes.emplace_back(
          "Time is by symbol: only YJIT, from 3.4, names its instructions.");
    }
    return true;
  } catch (const MeasureError& error) {
    if (options.sample_only) throw;
    document.notes.push_back(
        fmt::format("There are no times, and shares are of counts: {}", error.what()));
    return !usable;
  }
}

int run_profile(ProfileOptions& options) {
  if (options.count_only && options.sample_only) {
    throw InputError("--count-only and --sample-only exclude each other");
  }
  const Shape& shape = options.chain.shape();
  const Log log = console_log(options.verbose);
  options.rubies.for_jobs = !shape.is_ours();
  Lineup lineup = line_up(options.rubies, log);
  Runtime& runtime = lineup.runtimes.front();
  if (!runtime.failure.empty()) throw MeasureError(runtime.failure);
  if (!version_at_least(runtime.version, shape.needs_ruby)) {
    throw MeasureError(
        fmt::format("{} needs Ruby {}, not {}", shape.name, shape.needs_ruby, runtime.version));
  }
  Document document{.preamble = {describe(runtime.executable),
                                 fmt::format("{} at depth {}", shape.name, options.chain.depth)},
                    .notes = lineup.notes};
  Profile profile;
  try {
    if (!options.sample_only) profile.counts = count_chain(runtime, shape, options.chain.depth);
  } catch (const Uncountable& error) {
    const std::string problem =
        fmt::format("cannot count {} exactly on this Ruby: {}", shape.name, error.what());
    if (options.count_only) throw MeasureError(problem);
    options.sample_only = true;
    document.notes.push_back("There are only times, since supercall " + problem);
  }
  const bool complete = options.count_only || add_times(options, lineup, profile, document, log);
  if (profile.weights.empty()) document.preamble.back() += ", one call";
  lineup.dismiss();

  if (!options.folded.empty()) {
    write_file(options.folded,
               folded_stacks(profile, std::string(shape.name), options.specialized));
  }
  const std::vector<ProfileRow> rows = profile_rows(profile, options.specialized);
  if (options.output.long_form()) {
    options.output.write(profile_data(rows));
    for (const std::string& note : document.notes) complain(note);
  } else {
    document.tables.push_back(profile_table(rows));
    options.output.write(document);
  }
  return complete ? 0 : kExitUnmeasured;
}

}  // namespace

Subcommand profile_command() {
  auto options = std::make_shared<ProfileOptions>();
  ProfileOptions& it = *options;
  return {"profile",
          "Show where one chain's time goes, by VM instruction",
          {{"-e,--executable", "COMMAND", "The Ruby and its flags (default: ruby)",
            [&it](const std::string& text) {
              it.rubies.executables = parse_specs(text);
              if (it.rubies.executables.size() != 1) throw InputError("give one executable");
            }},
           it.chain.shape_option(),
           it.chain.file_option(),
           it.chain.depth_option(),
           {"--specialized", "", "Keep specialised instructions and YJIT's code paths apart",
            enable(it.specialized)},
           {"--count-only", "", "Only count, which needs no perf", enable(it.count_only)},
           {"--sample-only", "", "Only sample, and show total times", enable(it.sample_only)},
           {"--folded", "FILE", "Also write folded stacks, for flame graph tools",
            [&it](const std::string& path) { check_writable(it.folded = expand_home(path)); }},
           engine_option(it.rubies.engine),
           it.output.option(),
           {"-v,--verbose", "", "Show the commands", enable(it.verbose)}},
          {{"supercall profile -e 'ruby --yjit' --shape kwargs --depth 20", "time by instruction"},
           {"supercall profile --shape block --count-only", "what one call executes"},
           {"supercall profile -e 'ruby --zjit' --folded zjit.folded", "for a flame graph"}},
          [options] { return run_profile(*options); }};
}

}  // namespace supercall
