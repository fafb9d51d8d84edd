#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <filesystem>

#include "drivers/process/capture.hpp"
#include "drivers/process/files.hpp"
#include "drivers/process/janitor.hpp"
#include "drivers/trace/engines.hpp"
#include "generators/trace_programs.hpp"
#include "results/text/secrets.hpp"
#include "results/text/text.hpp"
#include "results/trace/decision_logs.hpp"

extern char** environ;  // NOLINT(readability-redundant-declaration): macOS does not declare it.

namespace supercall {
namespace {

namespace fs = std::filesystem;

constexpr const char* kFrameworkPath = "DYLD_FRAMEWORK_PATH";
// jsc says nothing when an async function throws.
constexpr const char* kReportRejections =
    "setUnhandledRejectionCallback((promise, error) => printErr(`Unhandled rejection: ${error}`))";

bool is_folder(const std::string& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool names_jsc(const std::string& word) {
  const std::string name = fs::path(word).filename();
  return name.substr(0, name.find_first_of("-_.0123456789")) == kJsc && !name.ends_with(".js");
}

// jsc exits with 0 after an option that it does not know, a rejection, or with its JIT off.
std::string why_untraced(std::string_view errors, const Decisions& decisions) {
  const auto says = [&](std::string_view text) { return errors.find(text) != std::string::npos; };
  for (const auto& [start, problem] :
       {std::pair<std::string_view, const char*>("ERROR: invalid option: ",
                                                 "does not take the option"),
        {"Unhandled rejection: ", "left a rejected promise unhandled:"}}) {
    if (!says(start)) continue;
    const std::string_view rest = errors.substr(errors.find(start) + start.size());
    return fmt::format("{} {}", problem, rest.substr(0, rest.find('\n')));
  }
  if (!decisions.empty()) return "";
  if (says(" useJIT=false")) return "cannot trace: its JIT is off";
  if (says(" dumpOptimizationTracing=true")) return "";
  return "cannot trace: it did not switch dumpOptimizationTracing on" + log_tail(errors);
}

class JscTracer : public Tracer {
 public:
  JscTracer(Spec build, const TraceSetting& setting)
      : build_(std::move(build)), setting_(setting), folder_(setting.local_folder()) {
    // The tracing options follow the program, so that the user's own can override them.
    auto program = std::ranges::find_if(build_.command, names_jsc);
    if (program == build_.command.end()) program = build_.command.begin();
    if (program->find('/') != std::string::npos) {
      *program = fs::absolute(*program).lexically_normal();
      environment_[kFrameworkPath] = fs::path(*program).parent_path();
    }
    command_ = build_.command;
    command_.insert(command_.begin() + (program - build_.command.begin()) + 1,
                    {"--useConcurrentJIT=0", "--dumpOptimizationTracing=1", "--dumpOptions=1"});
  }

  [[nodiscard]] std::string description() const override { return shown_command(build_.command); }

  [[nodiscard]] std::vector<std::string> tiers() const override {
    return {"LLInt", "Baseline", "DFG", "FTL", "Host"};
  }

  void start(const Subject& subject) override {
    trace_ = {.command = command_, .folder = folder_, .variables = variables()};
    errors_.clear();
    is_chain_ = subject.is_chain();
    if (!is_chain_) trace_.command.insert(trace_.command.end(), {"-e", kReportRejections});
    trace_.command.insert(trace_.command.end(), subject.arguments.begin(), subject.arguments.end());
    if (is_chain_) {
      trace_.command.push_back(scratch_.emplace(Temporary::folder()).path() + "/chain.js");
      write_file(trace_.command.back(), javascript_trace_program(subject.depth));
    }
    const auto keep = [this](std::string_view line) {
      if (!flooded()) trace_.log.append(line).append("\n");
    };
    deadline_ = Clock::now() + setting_.timeout;
    child_.emplace(Command{trace_.command, environment_, folder_}, keep,
                   [this, keep](std::string_view line) {
                     keep(line);
                     // The top level is the loop that drives the chain.
                     const bool ours = is_chain_ && line.find("<global>") != std::string::npos;
                     if (!flooded() && !ours) errors_.append(line).append("\n");
                   });
    child_->close_input();
  }

  Trace finish() override {
    const auto ending = [&] { return child_ ? child_->ending() : std::nullopt; };
    wait_until([&] { return ending() || flooded(); }, deadline_);
    trace_.failure = run_failure(ending(), flooded(), without_option_dump(), setting_);
    child_.reset();
    if (trace_.failure.empty()) {
      trace_.decisions = jsc_decisions(errors_);
      trace_.failure = why_untraced(errors_, trace_.decisions);
    }
    return std::move(trace_);
  }

 private:
  [[nodiscard]] bool flooded() const { return trace_.log.size() > kMaxCapturedBytes; }

  [[nodiscard]] std::string_view without_option_dump() const {
    const std::string_view log = trace_.log;
    if (!log.starts_with("Modified JSC options:")) return log;
    std::size_t end = log.find('\n');
    while (log.substr(end).starts_with("\n   ")) end = log.find('\n', end + 1);
    return log.substr(end);
  }

  [[nodiscard]] std::vector<std::string> variables() const {
    std::vector<std::string> all;
    for (const auto& [name, value] : environment_) all.push_back(name + '=' + value.value_or(""));
    for (char** next = environ; *next != nullptr; ++next) {
      const std::string_view variable = *next;
      if (variable.starts_with("JSC") || variable.starts_with("WEBKIT") ||
          (variable.starts_with(kFrameworkPath) && environment_.empty())) {
        all.emplace_back(variable);
      }
    }
    std::ranges::sort(all);
    return all;
  }

  Spec build_;
  TraceSetting setting_;
  std::string folder_;
  std::vector<std::string> command_;
  Environment environment_;
  Trace trace_;
  // Decisions are read from stderr alone, so that what a test prints is never taken for one.
  std::string errors_;
  bool is_chain_ = false;
  Clock::time_point deadline_;
  std::optional<Temporary> scratch_;
  std::optional<Child> child_;
};

}  // namespace

Spec parse_build(const std::string& text) {
  // A folder's name may hold spaces and quotes. A bare word is also a program on PATH.
  const auto holds_jsc = [](const std::string& path) {
    return is_folder(path) && ::access((path + "/jsc").c_str(), F_OK) == 0;
  };
  const std::string whole = expand_home(text);
  Spec spec = holds_jsc(whole) ? Spec{text, {whole}} : parse_spec(text);
  std::string& program = spec.command.front();
  if (holds_jsc(program)) {
    program += "/jsc";
  } else if (is_folder(whole) && find_program(whole).empty()) {
    throw MeasureError(
        fmt::format("the folder '{}' holds no jsc; for a Ruby, name the program", text));
  }
  return spec;
}

bool is_jsc(const Spec& build) { return std::ranges::any_of(build.command, names_jsc); }

std::unique_ptr<Tracer> jsc_tracer(const Spec& build, const TraceSetting& setting) {
  return std::make_unique<JscTracer>(build, setting);
}

}  // namespace supercall
