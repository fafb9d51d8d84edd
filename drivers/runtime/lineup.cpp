#include "drivers/runtime/lineup.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/process/host.hpp"
#include "drivers/runtime/probe.hpp"
#include "results/text/names.hpp"
#include "results/text/secrets.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

using Words = std::vector<std::string>;

bool contains(const Words& all, std::string_view word) {
  return std::ranges::find(all, word) != all.end();
}

// One --ruby or -e on its way to being executables.
struct Candidate {
  Spec spec;
  bool is_build = false;
  // A build's JIT options, which only that JIT gets.
  Words jit_options;
  std::optional<Probe> probe;
  Ruby ruby;
  std::string failure;
};

class Builder {
 public:
  Builder(const LineupRequest& request, const Log& log) : request_(&request), log_(&log) {}

  void start(Candidate& candidate) const {
    Launch launch{candidate.spec.command};
    if (candidate.is_build) {
      launch.command.clear();
      for (const std::string& word : with_features_joined(candidate.spec.command))
        (jit_of_flag(word) ? candidate.jit_options : launch.command).push_back(word);
      if (launch.command.empty()) throw MeasureError("names flags but no Ruby");
    }
    const bool wants_gems =
        contains(launch.command, "--enable-gems") || contains(launch.command, "--enable=gems");
    if (!request_->for_jobs && !wants_gems) launch.flags = {"--disable-gems"};
    if (const std::optional<std::string> image = image_name(launch.command.front())) {
      launch.image = find_image(*image, request_->engine, *log_);
      launch.command.erase(launch.command.begin());
    }
    const Jit* jit = find_jit(jit_asked_for(launch.command));
    WorkerOptions first = options(candidate.spec.name, jit);
    candidate.probe.emplace(std::move(launch), std::move(first));
  }

  void add_build(Candidate& candidate, const std::string& name, bool alone) {
    const std::string prefix = alone ? "" : name + '/';
    const Ruby& ruby = candidate.ruby;
    Runtime& plain = add(candidate, name, prefix + kNoJit, kNoJit, {});
    if (plain.failure.empty() && ruby.jit_on != kNoJit) {
      plain.failure = fmt::format(
          "has {} on though nothing asks for it, so it cannot be the interpreter; to measure a "
          "command as it is, use -e",
          ruby.jit_on);
    }
    for (const std::string& mode : modes(candidate, name)) {
      const Jit& jit = *find_jit(mode);
      Words flags{jit.switch_on(ruby.version)};
      for (const std::string& option : candidate.jit_options) {
        const std::optional<std::string> owner = jit_of_flag(option);
        // Ruby itself refuses a --jit-OPTION that it does not know.
        const bool is_its = owner == mode || option.starts_with("--jit-");
        if (is_its && !contains(flags, option)) flags.push_back(option);
      }
      Runtime& runtime = add(candidate, name, prefix + mode, mode, std::move(flags));
      if (runtime.failure.empty()) runtime.failure = problem_with(jit, ruby);
    }
  }

  void add_as_given(Candidate& candidate, const std::string& name) {
    const Ruby& ruby = candidate.ruby;
    Runtime& runtime = add(candidate, name, name, ruby.jit_on.empty() ? kNoJit : ruby.jit_on, {});
    if (!runtime.failure.empty()) return;
    std::string asked = jit_asked_for(candidate.spec.command);
    if (asked.empty()) asked = jit_asked_for(ruby.arguments);
    if (!asked.empty() && (asked == "jit" ? ruby.jit_on == kNoJit : ruby.jit_on != asked)) {
      runtime.failure = fmt::format("asks for {}, but that is not on in {}{}", asked,
                                    ruby.description, ruby.stderr_tail);
    } else if (runtime.jit != nullptr) {
      runtime.failure = problem_with(*runtime.jit, ruby);
    }
  }

  void add_native() {
    Runtime& runtime = lineup_.runtimes.emplace_back();
    runtime.launch.command = {own_program(), "native-worker"};
    runtime.options = options(kNative, nullptr);
    runtime.executable = {
        .name = names_.claim(kNative),
        .build = kNative,
        .mode = kNative,
        .description = "the same depth of plain C++ calls, compiled by " __VERSION__,
        .identity = __VERSION__,
        .machine = this_machine()};
  }

  Lineup& lineup() { return lineup_; }

 private:
  [[nodiscard]] WorkerOptions options(const std::string& label, const Jit* jit) const {
    return {label, *log_, request_->timeout, jit != nullptr && jit->runs_a_compiler};
  }

  static std::string problem_with(const Jit& jit, const Ruby& ruby) {
    if (!contains(ruby.jits, jit.name)) {
      return fmt::format("{} was built without {}", ruby.description, jit.name);
    }
    if (jit.runs_a_compiler && !ruby.missing_compiler.empty()) {
      return fmt::format("{} cannot work: its C compiler, {}, is missing", jit.name,
                         ruby.missing_compiler);
    }
    return "";
  }

  // The JITs to measure in a build.
  Words modes(const Candidate& candidate, const std::string& name) {
    if (!request_->jits.empty() || !candidate.failure.empty()) return request_->jits;
    const Ruby& ruby = candidate.ruby;
    Words chosen = ruby.jits;
    for (const std::string& option : candidate.jit_options) {
      const std::string mode = jit_of_flag(option).value_or("jit");
      if (mode != "jit" && !contains(chosen, mode)) chosen.push_back(mode);
    }
    std::string why_none = "has no JIT";
    std::erase_if(chosen, [&](const std::string& mode) {
      const Jit& jit = *find_jit(mode);
      if (!jit.runs_a_compiler || jit_asked_for(candidate.jit_options) == mode) return false;
      const std::string problem = problem_with(jit, ruby);
      if (!problem.empty()) why_none = fmt::format("has no JIT that works ({})", problem);
      return ruby.jits.size() > 1 || !problem.empty();
    });
    if (!first_jits_) first_jits_ = chosen;
    for (const std::string& mode : *first_jits_) {
      if (request_->same_jits && !contains(chosen, mode)) chosen.push_back(mode);
    }
    if (chosen.empty()) {
      lineup_.notes.push_back(
          fmt::format("{} {}, so only its interpreter is measured", name, why_none));
    }
    return chosen;
  }

  Runtime& add(Candidate& candidate, const std::string& build, const std::string& name,
               const std::string& mode, Words flags) {
    Ruby& ruby = candidate.ruby;
    Runtime& runtime = lineup_.runtimes.emplace_back();
    runtime.jit = find_jit(mode);
    runtime.failure = candidate.failure;
    runtime.version = ruby.version;
    if (runtime.jit != nullptr) {
      for (const std::string& flag : runtime.jit->harness_flags(ruby.version, request_->for_jobs)) {
        const auto sets_it = [&](const std::string& word) {
          return word.starts_with(flag.substr(0, flag.find('=')));
        };
        if (std::ranges::none_of(candidate.spec.command, sets_it)) flags.push_back(flag);
      }
    }
    runtime.launch = ruby.launch;
    runtime.launch.flags.insert(runtime.launch.flags.end(), flags.begin(), flags.end());
    runtime.executable = {.name = names_.claim(name),
                          .build = build,
                          .mode = mode,
                          .command = candidate.spec.command,
                          .flags = ruby.arguments.empty() ? ruby.launch.flags : ruby.arguments,
                          .environment = ruby.environment,
                          .description = ruby.description,
                          .compiler = ruby.compiler,
                          .compiler_flags = ruby.compiler_flags,
                          .identity = ruby.identity,
                          .machine = ruby.machine};
    runtime.executable.flags.insert(runtime.executable.flags.end(), flags.begin(), flags.end());
    runtime.options = options(runtime.executable.name, runtime.jit);
    // A job's at_exit hooks and finalizers remove its files; where a start is cheap, they run.
    runtime.options.exits = request_->for_jobs && runtime.launch.local;
    if (flags.empty() && ruby.worker) {
      ruby.worker->reconfigure(runtime.launch.connection(), runtime.options);
      runtime.probed = std::move(ruby.worker);
    }
    return runtime;
  }

  const LineupRequest* request_;
  const Log* log_;
  Lineup lineup_;
  UniqueNames names_;
  std::optional<Words> first_jits_;
};

void note_if_unfit(Words& notes, const Candidate& candidate, const std::string& name) {
  for (const std::string& word : candidate.spec.command) {
    if (jit_of_flag(word) && (word.find("jit-stats") != std::string::npos ||
                              word.find("jit-trace") != std::string::npos)) {
      notes.push_back(
          fmt::format("{} slows compiled code, so it is unfit for timing; see --jit-stats", word));
    }
  }
  if (!candidate.ruby.debug_option.empty()) {
    notes.push_back(fmt::format("{} is a debug or dev build ({}), unfit for timing", name,
                                candidate.ruby.debug_option));
  }
}

void attempt(Candidate& candidate, auto step) {
  if (!candidate.failure.empty()) return;
  try {
    step();
  } catch (const MeasureError& error) {
    candidate.failure = Secrets(candidate.spec.command).hide(error.what());
    if (candidate.probe) {
      candidate.failure = fmt::format("'{}' is not a working Ruby: it {}",
                                      shown_command(candidate.spec.command), candidate.failure);
    }
    // `ruby -e` takes code, and fingers remember that.
    const Words& command = candidate.spec.command;
    if (!candidate.is_build && command.front().find('/') == std::string::npos &&
        shell_join(command).find("ruby") == std::string::npos)
      candidate.failure += fmt::format("\n{}", kCodeHint);
  }
}

}  // namespace

Worker& Runtime::worker(std::size_t nth) {
  if (probed) workers.push_back(std::move(probed));
  while (workers.size() <= nth) workers.push_back(connect(launch, options));
  return *workers[nth];
}

void Lineup::dismiss() {
  for (Runtime& runtime : runtimes) {
    if (runtime.probed) runtime.workers.push_back(std::move(runtime.probed));
    for (const std::unique_ptr<Worker>& worker : runtime.workers) worker->dismiss();
  }
  for (Runtime& runtime : runtimes) runtime.workers.clear();
}

Lineup line_up(const LineupRequest& request, const Log& log) {
  std::vector<Candidate> candidates;
  candidates.reserve(request.builds.size() + request.executables.size());
  for (const Spec& spec : request.builds) candidates.push_back({spec, true});
  for (const Spec& spec : request.executables) candidates.push_back({spec, false});
  if (candidates.empty()) candidates.push_back({{"ruby", {"ruby"}}, true});

  Builder builder(request, log);
  Lineup& lineup = builder.lineup();
  for (Candidate& candidate : candidates) attempt(candidate, [&] { builder.start(candidate); });
  UniqueNames builds;
  for (Candidate& candidate : candidates) {
    attempt(candidate, [&] { candidate.ruby = candidate.probe->finish(request.with_identity); });
    const std::string name = builds.claim(candidate.spec.name);
    if (candidate.is_build) {
      builder.add_build(candidate, name, request.builds.size() <= 1);
    } else {
      builder.add_as_given(candidate, name);
    }
    note_if_unfit(lineup.notes, candidate, name);
  }
  if (request.native) builder.add_native();
  return std::move(lineup);
}

}  // namespace supercall
