#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <memory>
#include <set>

#include "drivers/cli/chain_options.hpp"
#include "drivers/cli/commands.hpp"
#include "drivers/cli/console.hpp"
#include "drivers/cli/outputs.hpp"
#include "drivers/cli/run_options.hpp"
#include "drivers/trace/engines.hpp"
#include "results/model/input_error.hpp"
#include "results/text/secrets.hpp"
#include "results/text/text.hpp"
#include "results/trace/decision_tables.hpp"

namespace supercall {
namespace {

using Text = const std::string&;

struct TraceOptions {
  std::array<Spec, 2> builds;
  std::array<std::vector<std::string>, 2> build_options;
  std::string jit;
  std::string engine;
  ChainOptions chain;
  bool chain_chosen = false;
  std::optional<Subject> test;
  std::vector<Subject> listed;
  std::string filter;
  TraceSetting setting;
  TableOutput output;
  bool verbose = false;

  // Whether the builds are jsc's, and not Rubies.
  [[nodiscard]] bool for_jsc() const {
    if (jit == kJsc) return true;
    if (is_jsc(builds[0]) != is_jsc(builds[1])) {
      throw InputError("only one of the builds is jsc; if the other is too, say --jit jsc");
    }
    if (is_jsc(builds[0]) && !jit.empty()) throw InputError(fmt::format("jsc has no {}", jit));
    return is_jsc(builds[0]);
  }
};

std::vector<Subject> subjects_of(const TraceOptions& options) {
  if (options.chain_chosen && (options.test || !options.listed.empty())) {
    throw InputError("--shape and --depth choose a chain, which --test or --test-list replaces");
  }
  if (!options.listed.empty()) {
    if (!options.for_jsc()) throw InputError("--test-list is for jsc; give a Ruby one --test");
    if (options.test) complain("--test is ignored beside --test-list");
    return options.listed;
  }
  if (options.test) return {*options.test};
  Subject chain = chain_subject(options.chain.shape(), options.chain.depth);
  if (options.for_jsc()) {
    if (chain.shape != catalogue().data()) complain("jsc has one shape, the plain class chain");
    chain.name = fmt::format("class chain at depth {}", chain.depth);
  }
  return {chain};
}

Tracers tracers_of(const TraceOptions& options, const Log& log) {
  std::array<Spec, 2> builds = options.builds;
  for (std::size_t side = 0; side < builds.size(); ++side) {
    std::ranges::copy(options.build_options.at(side), std::back_inserter(builds.at(side).command));
  }
  if (!options.for_jsc()) {
    return ruby_tracers(builds, options.jit, options.engine, options.setting, log);
  }
  return {jsc_tracer(builds[0], options.setting), jsc_tracer(builds[1], options.setting)};
}

void show(const Trace& trace, const std::string& side, const Secrets& secrets, const Log& log) {
  log.detail(side, "$ " + shell_join(secrets.hide(trace.command)));
  log.detail(side, "folder: " + trace.folder);
  for (const std::string& variable : trace.variables) log.detail(side, "variable: " + variable);
  for (const std::string_view line : split(trace.log, '\n')) {
    if (!line.empty()) log.detail(side, line);
  }
}

// Empty, once that has been explained, if either build failed.
std::optional<std::array<Trace, 2>> run_both(const Tracers& tracers, const Subject& subject,
                                             const Secrets& secrets, const Log& log) {
  // A user's test may use files or ports, so only chains run side by side.
  if (subject.is_chain()) {
    for (const std::unique_ptr<Tracer>& tracer : tracers) tracer->start(subject);
  }
  std::array<Trace, 2> traces;
  for (std::size_t side = 0; side < traces.size(); ++side) {
    if (!subject.is_chain()) tracers.at(side)->start(subject);
    const Trace& trace = traces.at(side) = tracers.at(side)->finish();
    if (log.detail) show(trace, kSides.at(side), secrets, log);
    if (!trace.failure.empty()) {
      complain(fmt::format("{}: build {} {}", subject.name, kSides.at(side), trace.failure));
      return std::nullopt;
    }
  }
  return traces;
}

// A misspelt tier would look like "no differences".
void check_filter(const std::string& filter, const std::set<std::string>& tiers) {
  if (std::ranges::none_of(tiers, [&](Text tier) { return keeps_tier(filter, tier); })) {
    throw InputError(fmt::format("--filter: there is no tier '{}'; these builds have {}", filter,
                                 fmt::join(tiers, ", ")));
  }
}

int trace(const TraceOptions& options) {
  const std::vector<Subject> subjects = subjects_of(options);
  const Log log = console_log(options.verbose);
  const Tracers tracers = tracers_of(options, log);
  Secrets secrets;
  for (const Spec& build : options.builds) secrets.learn(build.command);
  std::vector<TracedTest> traced;
  const auto write = [&] {
    if (traced.empty()) return;
    if (options.output.long_form()) {
      options.output.write(decision_rows(traced));
      return;
    }
    Document document = decision_document(traced);
    document.preamble = {"A: " + tracers[0]->description(), "B: " + tracers[1]->description()};
    options.output.write(document);
  };
  std::set<std::string> tiers;
  for (const std::unique_ptr<Tracer>& tracer : tracers) {
    std::ranges::copy(tracer->tiers(), std::inserter(tiers, tiers.end()));
  }
  try {
    ProgressBar progress;
    for (std::size_t at = 0; at < subjects.size(); ++at) {
      progress.advance(static_cast<double>(at) / static_cast<double>(subjects.size()));
      const auto traces = run_both(tracers, subjects[at], secrets, log);
      if (!traces) continue;
      for (const Trace& side : *traces) {
        for (const auto& made : side.decisions) tiers.insert(made.first.tier);
      }
      check_filter(options.filter, tiers);
      const auto& [a, b] = *traces;
      const DecisionDiff diff = diff_decisions(a.decisions, b.decisions, options.filter);
      if (diff.made_by_a + diff.made_by_b == 0 && options.output.long_form()) {
        complain(fmt::format("{}: neither build made a decision", subjects[at].name));
      }
      traced.push_back({subjects[at].name, diff});
    }
  } catch (const std::exception&) {
    write();
    throw;
  }
  write();
  return traced.size() == subjects.size() ? 0 : kExitUnmeasured;
}

std::vector<Option> build_options(TraceOptions& options, std::size_t side) {
  const char letter = side == 0 ? 'a' : 'b';
  return {{.names = fmt::format("-{0},--build-{0}", letter),
           .value = "BUILD",
           .help = side == 0 ? "A Ruby, as `run` takes it; or jsc, or a folder that holds it"
                             : "The build to compare with it",
           .set = [&options, side](Text it) { options.builds.at(side) = parse_build(it); },
           .required = true},
          {.names = fmt::format("--{}-option", letter),
           .value = "OPTIONS",
           .help = fmt::format("Build {}'s own options, quoted", kSides.at(side)),
           .set =
               [&options, side](Text it) {
                 std::ranges::copy(shell_split(it),
                                   std::back_inserter(options.build_options.at(side)));
               },
           .repeatable = true}};
}

Option choosing_chain(TraceOptions& options, Option option) {
  option.set = [&options, set = option.set](Text it) {
    options.chain_chosen = true;
    set(it);
  };
  return option;
}

std::vector<Option> all_options(TraceOptions& options) {
  std::vector<Option> all = build_options(options, 0);
  std::ranges::copy(build_options(options, 1), std::back_inserter(all));
  all.insert(all.end(),
             {{.names = "--jit",
               .value = "NAME",
               .help = "The JIT to trace (default: the one that the options name)",
               .set = store(options.jit),
               .choices = {"yjit", "zjit", "rjit", "mjit", kJsc}},
              choosing_chain(options, options.chain.shape_option()),
              choosing_chain(options, options.chain.file_option()),
              choosing_chain(options, options.chain.depth_option()),
              {"--test", "ARGS", "Trace this instead: a file, or the engine's arguments, quoted",
               [&options](Text it) { options.test = test_subject(it); }},
              {"--test-list", "FILE", "For jsc: run each line as -e \"testList='LINE'\" cli.js",
               [&options](Text it) { options.listed = listed_subjects(it); }},
              {"--cwd", "DIR", "The folder that tests run in", store(options.setting.folder)},
              {.names = "--filter",
               .value = "TIER",
               .help = "Keep only this tier's decisions",
               .set = store(options.filter),
               .suggestions = {"DFG", "FTL", "Baseline", "yjit", "zjit", "mjit"}},
              {"--timeout", "TIME", "Give up on a run that takes longer (default: 10m)",
               [&options](Text it) { options.setting.timeout = parse_duration(it); }},
              engine_option(options.engine),
              options.output.option(),
              {"-v,--verbose", "", "Show the commands, their folder and variables, and both logs",
               enable(options.verbose)}});
  return all;
}

}  // namespace

Subcommand trace_command() {
  auto options = std::make_shared<TraceOptions>();
  return {"trace",
          "List the optimisation decisions that differ between two builds",
          all_options(*options),
          {{"supercall trace -a master/ruby -b patch/ruby --jit zjit --shape kwargs",
            "what a patch changes in one chain"},
           {"supercall trace -a ruby -b ruby --b-option --zjit-num-profiles=0 --test bench.rb",
            "what an option changes in your own script"},
           {"supercall trace -a Before/Release -b After/Release --test-list tests.txt --cwd "
            "JetStream --filter FTL",
            "two builds of JavaScriptCore"}},
          [options] { return trace(*options); }};
}

}  // namespace supercall
