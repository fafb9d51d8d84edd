#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <map>
#include <utility>

#include "drivers/process/capture.hpp"
#include "drivers/process/files.hpp"
#include "drivers/runtime/lineup.hpp"
#include "drivers/trace/engines.hpp"
#include "generators/embedded.hpp"
#include "generators/trace_programs.hpp"
#include "results/model/input_error.hpp"
#include "results/text/secrets.hpp"
#include "results/text/text.hpp"
#include "results/trace/decision_logs.hpp"

namespace supercall {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

constexpr const char* kChainFile = "chain.rb";
constexpr std::size_t kMaxSentBytes = std::size_t{1} << 20;

// How one JIT shows its decisions.
struct JitLog {
  std::string_view jit;
  std::string_view needs_ruby;
  // Each follows the flag that switches the JIT on, as in --zjit-dump-hir.
  std::string_view options;
  // Where it writes.
  int descriptor;
  // Whether some of it goes to a perf map.
  bool has_map;
  Decisions (*read)(std::string_view log, std::string_view only_file);
};

constexpr std::array kLogs{JitLog{"yjit", "3.4", "-log -perf=codegen", 2, true, yjit_decisions},
                           JitLog{"zjit", "3.5", "-dump-hir", 1, false, zjit_decisions},
                           JitLog{"mjit", "2.6", "-verbose=1", 2, false, mjit_decisions}};

// What the traced process requires first.
std::string prelude_for(const JitLog& log) {
  return boost::replace_all_copy(std::string(embedded_ruby("keep_log.rb")), "LOG_DESCRIPTOR",
                                 std::to_string(log.descriptor))
      .append(log.has_map ? embedded_ruby("map_to_stderr.rb") : "");
}

// The build's worker, which has no JIT on, runs each test through tracer.rb.
class RubyTracer : public Tracer {
 public:
  RubyTracer(Runtime& plain, const Runtime& jitted, const JitLog& log, TraceSetting setting)
      : log_(&log),
        setting_(std::move(setting)),
        launch_(plain.launch),
        worker_(std::move(plain.probed)),
        flags_(jitted.launch.flags),
        description_(fmt::format("{}: {}, {}", shown_command(jitted.executable.command),
                                 jitted.executable.description, log.jit)) {
    if (launch_.local) setting_.folder = setting_.local_folder();
    for (const std::string_view option : words(log.options)) {
      flags_.push_back(jitted.jit->switch_on(jitted.version).append(option));
    }
    WorkerOptions options = plain.options;
    options.log.detail = [this](const std::string& /*label*/, std::string_view line) {
      output_.append(line).append("\n");
    };
    worker_->reconfigure(launch_.connection(), options);
  }

  [[nodiscard]] std::string description() const override { return description_; }
  [[nodiscard]] Words tiers() const override { return {std::string(log_->jit)}; }

  void start(const Subject& subject) override {
    is_chain_ = subject.is_chain();
    RunTest test{.command = launch_.command,
                 .added_flags = launch_.flags.size(),
                 .flags = flags_,
                 .prelude = prelude_for(*log_),
                 .timeout = setting_.timeout,
                 .most_bytes = kMaxCapturedBytes};
    // The test's process has the flags that the worker was given, but users' code needs RubyGems.
    if (!is_chain_ || !subject.shape->is_ours()) std::erase(test.flags, "--disable-gems");
    if (is_chain_) {
      test.arguments = {kChainFile};
      test.files[kChainFile] = ruby_trace_program(*subject.shape, subject.depth);
    } else {
      test.arguments = subject.arguments;
      if (!launch_.local) test.files = files_named(subject.arguments);
      test.folder = test.files.empty() ? setting_.folder : setting_.local_folder();
    }
    worker_->send(std::move(test));
  }

  Trace finish() override {
    TestRun run;
    try {
      run = std::get<TestRun>(worker_->receive(setting_.timeout));
    } catch (const MeasureError& error) {
      return {.log = std::move(output_),
              .failure = fmt::format("could not run the test: its Ruby {}", error.what())};
    }
    Trace trace{.folder = std::move(run.folder), .log = std::exchange(output_, {})};
    trace.variables = std::move(run.variables);
    trace.command = std::move(run.command);
    trace.failure = run_failure(run.ending, run.flood, trace.log, setting_);
    if (!trace.failure.empty()) return trace;
    trace.decisions = log_->read(trace.log, is_chain_ ? kChainFile : "");
    if (std::ranges::all_of(trace.decisions, [](const auto& made) {
          return made.first.category == "NotCompiled";
        })) {
      trace.failure = fmt::format(
          "has nothing to compare: {} compiled no method; is one called as often as its call "
          "threshold?{}",
          log_->jit, log_tail(trace.log));
    }
    return trace;
  }

 private:
  // Nothing is shared with an image or another machine, so these go with the request.
  [[nodiscard]] std::map<std::string, std::string> files_named(const Words& arguments) const {
    std::map<std::string, std::string> files;
    std::map<std::string, std::string> by_name;
    for (const std::string& word : arguments) {
      const fs::path path = fs::path(expand_home(setting_.folder)) / word;
      if (std::error_code ignored; !fs::is_regular_file(path, ignored)) continue;
      if (const auto [first, is_new] = by_name.emplace(path.filename(), word);
          first->second != word) {
        throw InputError(fmt::format("--test: {} and {} would be copied to one name; rename one",
                                     first->second, word));
      }
      files[word] = read_file(path, kMaxSentBytes);
    }
    return files;
  }

  const JitLog* log_;
  TraceSetting setting_;
  Launch launch_;
  // The worker writes to this until it is gone.
  std::string output_;
  std::unique_ptr<PipeWorker> worker_;
  Words flags_;
  std::string description_;
  bool is_chain_ = false;
};

MeasureError build_error(std::size_t side, std::string_view problem) {
  return MeasureError{fmt::format("build {}: {}", kSides.at(side), problem)};
}

// The JIT of each build.
Words choose_jits(const std::array<Spec, 2>& builds, const std::string& jit, LineupRequest request,
                  const Log& log) {
  Words asked{jit_asked_for(builds[0].command), jit_asked_for(builds[1].command)};
  if (!jit.empty()) {
    for (const std::string& other : asked) {
      if (find_jit(other) != nullptr && other != jit) {
        throw InputError(fmt::format("--jit is {}, but a build's options are {}'s", jit, other));
      }
    }
    return {jit, jit};
  }
  // Only the Ruby itself knows what --jit means, or what a wrapper switches on.
  if (std::ranges::count(asked, "jit") > 0 || std::ranges::count(asked, "") == 2) {
    request.executables.assign(builds.begin(), builds.end());
    const Lineup lineup = line_up(request, log);
    for (std::size_t side = 0; side < asked.size(); ++side) {
      const Runtime& runtime = lineup.runtimes[side];
      if (!runtime.failure.empty()) throw build_error(side, runtime.failure);
      asked[side] = runtime.jit != nullptr ? runtime.jit->name : "";
    }
  }
  if (asked[0].empty()) asked[0] = asked[1];
  if (asked[1].empty()) asked[1] = asked[0];
  if (asked[0].empty()) throw InputError("no JIT is on in either build; name one with --jit");
  return asked;
}

}  // namespace

Tracers ruby_tracers(const std::array<Spec, 2>& builds, const std::string& jit,
                     const std::string& container_engine, const TraceSetting& setting,
                     const Log& log) {
  LineupRequest request{.engine = container_engine, .timeout = std::chrono::seconds(60)};
  const Words jits = choose_jits(builds, jit, request, log);
  request.builds.assign(builds.begin(), builds.end());
  request.jits = jits;
  Lineup lineup = line_up(request, log);
  Tracers tracers;
  for (std::size_t side = 0; side < tracers.size(); ++side) {
    // Each build gives its interpreter, then the JITs asked for.
    Runtime& plain = lineup.runtimes[side * (1 + jits.size())];
    const Runtime& jitted = lineup.runtimes[(side * (1 + jits.size())) + 1 + side];
    if (!jitted.failure.empty()) throw build_error(side, jitted.failure);
    const auto* its_log = std::ranges::find(kLogs, jits[side], &JitLog::jit);
    if (its_log == kLogs.end()) {
      throw build_error(side, fmt::format("cannot trace: {} logs no decisions", jits[side]));
    }
    if (!version_at_least(jitted.version, its_log->needs_ruby)) {
      throw build_error(
          side, fmt::format("cannot trace: {} logs its decisions from Ruby {} on, and this is {}",
                            jits[side], its_log->needs_ruby, jitted.version));
    }
    tracers.at(side) = std::make_unique<RubyTracer>(plain, jitted, *its_log, setting);
  }
  return tracers;
}

}  // namespace supercall
