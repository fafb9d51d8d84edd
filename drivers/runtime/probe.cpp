#include "drivers/runtime/probe.hpp"

#include <algorithm>
#include <map>

#include "drivers/process/host.hpp"
#include "drivers/runtime/jit.hpp"
#include "generators/workload.hpp"
#include "results/text/secrets.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

using Facts = Describe::Reply;

Facts variables_in(const Facts& facts) {
  Facts variables;
  for (const auto& [name, value] : facts) {
    if (name.starts_with('$')) variables.emplace(name.substr(1), value);
  }
  return variables;
}

// Without warnings, debug information and the paths of the machine that built it.
std::vector<std::string> flags_for_code(std::string_view flags) {
  std::vector<std::string> kept;
  for (const std::string_view flag : words(flags)) {
    if (flag.size() < 2 || flag[0] != '-' ||
        std::string_view("OfmDU").find(flag[1]) == std::string_view::npos ||
        flag.starts_with("-fdiagnostics") || flag.find("-prefix-map=") != std::string_view::npos)
      continue;
    // Of two -O levels the later counts.
    std::erase_if(kept, [&](const std::string& it) {
      return it == flag || (it[1] == 'O' && flag[1] == 'O');
    });
    kept.emplace_back(flag);
  }
  return kept;
}

// A variable that the command itself mentions is what the command asks for.
Environment changes_needed(Facts variables, const std::vector<std::string>& command) {
  Environment changes = without_jit_settings(variables["RUBYOPT"]);
  std::erase_if(changes, [&](const auto& change) {
    return !variables.contains(change.first) ||
           shell_join(command).find(change.first + '=') != std::string::npos;
  });
  return changes;
}

std::string debug_option(Facts& facts) {
  std::string found;
  for (std::string_view word : words(facts["build_options"])) {
    word = word.substr(0, word.find_last_not_of('\'') + 1);
    word.remove_prefix(std::min(word.size(), word.find('-')));
    if (word == "-O0" || word == "-Og") found = word;
    const bool checks = word.starts_with("-DRUBY_DEBUG") || word.starts_with("-DVM_CHECK_MODE") ||
                        word.starts_with("-DRGENGC_CHECK_MODE") || word.starts_with("-fsanitize=");
    if (checks && !word.ends_with("=0") && !word.starts_with("-DRUBY_DEBUG_ENV")) found = word;
  }
  for (const std::string_view build : words(facts["jit_builds"])) {
    if (build == "dev" || build == "stats" || build == "dev_nodebug") {
      found = "a JIT configured as " + std::string(build);
    }
  }
  return found;
}

}  // namespace

Probe::Probe(Launch launch, WorkerOptions options)
    : ruby_{.launch = std::move(launch)}, options_(std::move(options)) {
  start();
}

void Probe::start() {
  ruby_.worker = std::make_unique<PipeWorker>(ruby_.launch.connection(), options_);
  ruby_.worker->load(idle_program());
  ruby_.worker->send(Describe{});
}

Ruby Probe::finish(bool with_identity) {
  Launch& launch = ruby_.launch;
  Facts facts = std::get<Facts>(ruby_.worker->receive({}));
  const Facts variables = variables_in(facts);
  launch.local = !launch.image && variables.contains(kMarkerVariable);
  if (!launch.local) launch.remote_changes = changes_needed(variables, launch.command);
  if (!launch.remote_changes.empty()) {
    start();
    facts = std::get<Facts>(ruby_.worker->receive({}));
  }
  Worker& worker = *ruby_.worker;

  ruby_.description = facts["description"];
  ruby_.version = facts["version"];
  const std::vector<std::string_view> built = words(facts["jits"]);
  for (const Jit& jit : jits()) {
    if (std::ranges::find(built, jit.name) != built.end()) ruby_.jits.emplace_back(jit.name);
  }
  ruby_.jit_on = worker.hello().jit;
  if (!facts["arguments"].empty()) {
    for (const std::string_view word : split(facts["arguments"], '\n'))
      ruby_.arguments.emplace_back(word);
  }
  ruby_.environment = variables_in(facts);
  std::erase_if(ruby_.environment, [](const auto& it) { return !tunes_ruby(it.first); });
  ruby_.compiler = facts["compiler"];
  ruby_.compiler_flags = flags_for_code(facts["compiler_flags"]);
  ruby_.missing_compiler = facts["missing_compiler"];
  ruby_.debug_option = debug_option(facts);
  // A container has a hostname of its own, on our kernel.
  const std::string& boot_id = worker.hello().place.boot_id;
  const bool here = boot_id == "-" ? launch.local : boot_id == this_place().boot_id;
  ruby_.machine = here ? this_machine() : Machine{facts["hostname"], facts["cpu"], facts["kernel"]};
  if (launch.image) {
    if (!here) ruby_.machine.hostname = launch.image->engine + "-host";
    ruby_.identity = launch.image->id;
  } else if (with_identity) {
    ruby_.identity = worker.ask(Identify{});
  }
  ruby_.stderr_tail = worker.stderr_tail();
  return std::move(ruby_);
}

}  // namespace supercall
