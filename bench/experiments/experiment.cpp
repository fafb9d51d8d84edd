#include "bench/experiments/experiment.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <map>
#include <stdexcept>

#include "drivers/cli/console.hpp"
#include "results/stats/location.hpp"
#include "results/text/text.hpp"
#include "tests/support/parts.hpp"

namespace supercall::bench {
namespace {

std::map<std::string, const Experiment*>& experiments() {
  static std::map<std::string, const Experiment*> all;
  return all;
}

int run_experiments(const Arguments& names) {
  const auto known = [](const std::string& name) { return experiments().contains(name); };
  if (names.empty() || !std::ranges::all_of(names, known)) {
    print("usage: supercall_bench EXPERIMENT...\n");
    for (const auto& [name, it] : experiments())
      print(fmt::format("  {:14}{}\n", name, it->question));
    return 2;
  }
  for (const std::string& name : names) {
    print(render_terminal(experiments().at(name)->run(), {}) + '\n');
  }
  return 0;
}

}  // namespace

Experiment::Experiment(std::string its_name, std::string its_question, Document (*its_run)())
    : name(std::move(its_name)), question(std::move(its_question)), run(its_run) {
  experiments()[name] = this;
}

Timed timed(const Command& command, std::string_view input) {
  const Clock::time_point start = Clock::now();
  Captured captured = capture(command, std::chrono::hours(1), input);
  const std::chrono::duration<double> took = Clock::now() - start;
  if (!captured.ending.ok()) {
    throw std::runtime_error(shell_join(command.arguments) + ' ' + captured.story);
  }
  return {{0, std::move(captured.output), std::move(captured.errors)}, took.count()};
}

double median_seconds(const Command& command, int runs) {
  std::vector<double> seconds(static_cast<std::size_t>(runs));
  std::ranges::generate(seconds, [&] { return timed(command).seconds; });
  return median(seconds);
}

double peak_memory(const Command& command) {
  Command measured = command;
  measured.arguments.insert(measured.arguments.begin(), {"time", "--format=%M"});
  const std::string errors = timed(measured).result.err;
  return 1024 * parse_number<double>(words(errors).back()).value_or(0);
}

std::string ruby() {
  std::string path = peer("RUBY");
  if (path.empty()) path = testing::ruby_path("4.0");
  if (path.empty()) throw std::runtime_error("run scripts/test first, or set RUBY");
  return path;
}

std::string peer(const char* variable, const std::string& program) {
  if (const char* value = std::getenv(variable)) return value;
  return program.empty() ? "" : find_program(program);
}

Field target_field(bool met) { return met ? Field{"met", Tone::good} : Field{"MISSED", Tone::bad}; }

}  // namespace supercall::bench

int main(int argc, char** argv) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  try {
    return supercall::bench::run_experiments({argv + 1, argv + argc});
  } catch (const std::exception& error) {
    supercall::complain(error.what());
    return 1;
  }
}
