#include <fmt/chrono.h>
#include <fmt/format.h>

#include <algorithm>
#include <ctime>
#include <memory>
#include <random>

#include "drivers/cli/commands.hpp"
#include "drivers/cli/console.hpp"
#include "drivers/cli/run_options.hpp"
#include "drivers/measure/reports.hpp"
#include "drivers/measure/sweep.hpp"
#include "drivers/passes/jit_counters.hpp"
#include "drivers/process/host.hpp"
#include "drivers/runtime/contexts.hpp"
#include "results/model/input_error.hpp"
#include "results/model/privacy.hpp"
#include "results/run/run_notes.hpp"
#include "results/text/secrets.hpp"

namespace supercall {
namespace {

Record new_record(const RunOptions& options) {
  std::random_device random;
  Record record;
  record.id = fmt::format("{:08x}{:08x}", random(), random());
  record.supercall = version();
  record.started = fmt::format("{:%FT%TZ}", fmt::gmtime(std::time(nullptr)));
  record.command = typed_arguments();
  record.seed = options.plan.seed;
  record.machine = this_machine();
  record.precision = options.precision;
  record.fail_if_slower = options.fail_if_slower;
  return record;
}

// An executable that is named after its command has no secrets in that name.
std::string baseline_name(const std::string& typed, const Record& record) {
  if (std::ranges::count(record.executables, typed, &Executable::name) > 0) return typed;
  std::string name = Secrets({typed}).hide(typed);
  if (name != typed && std::ranges::count(record.executables, name + "#2", &Executable::build) > 0)
    throw InputError(
        fmt::format("--baseline: several are called '{}'; name them, as NAME::COMMAND", name));
  return name;
}

// Returns the signal that cut it short, or 0.
int measure(RunOptions& options, Record& record) {
  const Log log = console_log(options.verbose);
  ProgressBar bar;
  Lineup lineup = line_up(options.rubies, log);
  for (const std::string& why : options.selection.left_out)
    lineup.notes.push_back(fmt::format("Left out {}.", why));
  list_reports(options.plan.workloads, lineup, record.errors);
  options.selection.narrow(options.plan.workloads);
  add_contexts(lineup, options.plan.workloads);
  const std::vector<Group> groups = lay_out(options.plan, lineup, record);
  choose_baselines(record.executables, baseline_name(options.baseline, record));
  const auto has_failed = [](const Runtime& runtime) { return !runtime.failure.empty(); };
  if (options.fail_if_slower && std::ranges::none_of(record.executables, &Executable::gated) &&
      std::ranges::none_of(lineup.runtimes, has_failed)) {
    throw InputError("--fail-if-slower has nothing to compare; give two --ruby or two -e");
  }
  options.perf.check(lineup);
  int signal = 0;
  try {
    sweep(options.plan, groups, lineup, record, {log, [&](double done) { bar.advance(done); }});
    const TimedRun timed{groups, lineup, record, budget_for(options.plan, record), log};
    if (options.jit_stats) record_jit_counters(timed);
    options.perf.run(timed);
  } catch (const Interrupted& stop) {
    signal = stop.signal;
    add_note(record.notes, "The run was interrupted.");
  }
  lineup.dismiss();
  return signal;
}

int run(RunOptions& options) {
  options.complete();
  Record record = new_record(options);
  const int signal = measure(options, record);
  hide_secrets(record);
  const Analysis analysis(record);
  options.outputs.write(analysis);
  if (signal != 0) throw Interrupted(signal);
  const int gate = options.fail_if_slower ? exit_status(analysis.gate) : 0;
  return gate == 0 && !failures(analysis).empty() ? kExitUnmeasured : gate;
}

}  // namespace

Subcommand run_command() {
  auto options = std::make_shared<RunOptions>();
  return {
      "run",
      "Measure super chains or your own code, with and without each JIT",
      options->options(),
      {{"supercall run 50 5", "depths 0, 5, ... 50 on the ruby on PATH"},
       {"supercall run --shape all -o map.json", "every form of super, and keep the record"},
       {"supercall run --ruby master::~/master/bin/ruby --ruby patch::~/patch/bin/ruby",
        "is the patch faster than master?"},
       {"supercall run --ruby docker://rubylang/ruby:master --jit zjit", "trunk, in its image"},
       {"supercall run --shape zsuper --versus direct", "what super costs beside a plain call"},
       {"supercall run --prelude 'o = 1' --code 'direct::o.succ' --code 'send::o.send(:succ)'",
        "is one form faster than another?"},
       {"supercall run vm_super.yml ips_script.rb", "files of benchmark-driver and benchmark-ips"}},
      [options] { return run(*options); }};
}

}  // namespace supercall
