#include <fmt/format.h>

#include <cstdlib>
#include <filesystem>
#include <set>

#include "drivers/doctor/checks.hpp"
#include "drivers/perf/availability.hpp"
#include "drivers/process/capture.hpp"
#include "drivers/runtime/jit.hpp"
#include "drivers/runtime/probe.hpp"
#include "drivers/runtime/spec.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

namespace fs = std::filesystem;

// `check` gives the detail, or throws the reason why there is none.
Finding attempt(const std::string& name, auto check) {
  try {
    return {name, Health::ok, check()};
  } catch (const MeasureError& error) {
    return {name, Health::unavailable, "does not work", error.what()};
  }
}

std::vector<std::string> ruby_programs() {
  std::vector<std::string> programs;
  const char* path = std::getenv("PATH");
  for (const std::string_view folder : split(path != nullptr ? path : "", ':')) {
    if (!folder.empty()) programs.push_back(fs::path(folder) / "ruby");
  }
  for (const std::string& program : managed_rubies()) programs.push_back(program);
  std::set<fs::path> seen;
  std::erase_if(programs, [&](const std::string& program) {
    std::error_code missing;
    const fs::path file = fs::canonical(program, missing);
    return missing || !seen.insert(file).second;
  });
  return programs;
}

Ruby probe(const std::string& program, std::vector<std::string> flags) {
  flags.emplace_back("--disable-gems");
  return Probe({.command = {program}, .flags = std::move(flags)}, {}).finish(false);
}

std::string check_jit(const std::string& program, const Ruby& ruby, const Jit& jit) {
  const std::string flag = jit.switch_on(ruby.version);
  if (jit.runs_a_compiler) {
    // Starting it would take seconds, and it says that it is on even without a compiler.
    if (ruby.missing_compiler.empty()) return flag;
    throw MeasureError(fmt::format("its C compiler, {}, is missing", ruby.missing_compiler));
  }
  if (const Ruby jitted = probe(program, {flag}); jitted.jit_on != jit.name) {
    throw MeasureError(fmt::format("{} does not switch it on{}", flag, jitted.stderr_tail));
  }
  return flag;
}

}  // namespace

Findings check_rubies() {
  Findings findings;
  for (const std::string& program : ruby_programs()) {
    Ruby ruby;
    findings.push_back(attempt(program, [&] {
      ruby = probe(program, {});
      return ruby.description + (ruby.jits.empty() ? ", no JIT" : "");
    }));
    if (!ruby.debug_option.empty()) {
      findings.back().health = Health::noisy;
      findings.back().remedy =
          fmt::format("a debug or dev build ({}), unfit for timing", ruby.debug_option);
    }
    for (const std::string& jit : ruby.jits) {
      findings.push_back(attempt(fmt::format("{} {}", program, jit),
                                 [&] { return check_jit(program, ruby, *find_jit(jit)); }));
    }
  }
  if (findings.empty()) {
    findings.push_back({"ruby", Health::unavailable, "none on PATH, or in rbenv or chruby",
                        "install one, or give `run` a path or an image with --ruby"});
  }
  return findings;
}

Findings check_perf() {
  Findings findings{attempt("perf", [] {
    if (const std::string problem = perf_problem(); !problem.empty()) throw MeasureError(problem);
    return find_program("perf");
  })};
  if (findings.front().health != Health::ok) return findings;
  const std::vector<std::string> events{"task-clock",
                                        "cpu-clock",
                                        "page-faults",
                                        "context-switches",
                                        "cycles",
                                        "instructions",
                                        "branches",
                                        "branch-misses",
                                        "cache-references",
                                        "cache-misses",
                                        "L1-icache-load-misses",
                                        "iTLB-load-misses"};
  const std::vector<EventSupport> support = event_support(events);
  for (std::size_t at = 0; at < events.size(); ++at) {
    const std::string& problem = support[at].problem;
    findings.push_back({events[at], problem.empty() ? Health::ok : Health::unavailable, problem});
  }
  return findings;
}

Findings check_engines() {
  Findings findings;
  for (const std::string name : {"docker", "podman", "jsc"}) {
    const std::string program = find_program(name);
    if (program.empty()) {
      findings.push_back({name, Health::unavailable, "not on PATH"});
    } else if (name == "jsc") {
      findings.push_back(attempt(name, [&] {
        const Captured result = capture({{program, "-e", "0"}}, std::chrono::seconds(30));
        if (!result.ending.ok()) throw MeasureError("it " + result.story);
        return program + ", for trace";
      }));
    } else {
      findings.push_back(attempt(name, [&] { return "version " + check_engine(name); }));
    }
  }
  return findings;
}

}  // namespace supercall
