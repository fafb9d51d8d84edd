#include "tests/support/faults.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <filesystem>
#include <fstream>
#include <random>

#include "drivers/process/files.hpp"
#include "results/model/input_error.hpp"
#include "results/model/record_file.hpp"
#include "results/stats/analysis.hpp"
#include "results/text/text.hpp"
#include "tests/support/cli.hpp"

namespace supercall::testing {
namespace {

using namespace std::chrono_literals;

struct Fault {
  const char* name;
  bool at_driver;
  // 0 writes rubbish to the worker's stdout.
  int signal;
};

constexpr std::array kFaults{
    Fault{"worker killed", false, SIGKILL},   Fault{"worker stopped", false, SIGSTOP},
    Fault{"worker prints rubbish", false, 0}, Fault{"driver SIGINT", true, SIGINT},
    Fault{"driver SIGTERM", true, SIGTERM},   Fault{"driver SIGKILL", true, SIGKILL}};
constexpr std::string_view kOldContents = "an earlier run\n";
// A fault that got into a figure would move it this far from the others. A change in the machine's
// speed moves them all together, by up to 3 times.
constexpr double kWrongFactor = 2;
constexpr double kMachineFactor = 5;

Arguments sweep_arguments(const std::string& ruby, const std::string& output) {
  return {"run",         "--ruby", ruby,        "--jit", "yjit", "--depths", "10,20,30",
          "--precision", "25%",    "--timeout", "2s",    "-o",   output};
}

void pause(Clock::duration time) {
  wait_until([] { return false; }, Clock::now() + time);
}

std::string rubbish(std::mt19937_64& random) {
  constexpr std::array<std::string_view, 4> kStarts{
      "", "\n@supercall ", "\n@supercall 3 times 0 9 ; 1 2 3 0 0 9 0 0 -",
      "\n@supercall 2 times 0 9 ; 1 2 3 0 0 9 0 0 - .\n"};
  std::string text(kStarts.at(random() % kStarts.size()));
  for (std::uint64_t left = random() % 200; left > 0; --left) text += static_cast<char>(random());
  return text;
}

bool strike_worker(const Fault& fault, const std::string& tag, std::mt19937_64& random) {
  std::vector<int> workers = tagged_processes(tag);
  std::erase_if(workers,
                [](int pid) { return read_setting(fmt::format("/proc/{}/comm", pid)) != "ruby"; });
  if (workers.empty()) return false;
  const int pid = workers[random() % workers.size()];
  if (fault.signal != 0) return ::kill(pid, fault.signal) == 0;
  std::ofstream pipe(fmt::format("/proc/{}/fd/1", pid), std::ios::app);
  return static_cast<bool>(pipe << rubbish(random) << std::flush);
}

std::string wrong_figure(const Record& record, const Record& clean) {
  const Analysis got(record);
  const Analysis right(clean);
  std::vector<double> factors;
  for (std::size_t row = 0; row < right.benchmarks[0].size(); ++row) {
    for (std::size_t at = 0; at < record.executables.size(); ++at) {
      const Cost& cost = got.benchmarks[0][row].costs[at].value();
      if (cost.status != Status::ok) continue;
      factors.push_back(cost.ns.value.value() /
                        right.benchmarks[0][row].costs[at]->ns.value.value());
    }
  }
  if (factors.empty()) return "";
  const auto [least, most] = std::ranges::minmax(factors);
  const bool wrong = most > kWrongFactor * least || std::max(most, 1 / least) > kMachineFactor;
  return wrong ? fmt::format("ok cells are {} to {} times the clean run's", least, most) : "";
}

std::string check_file(const std::string& text, bool must_be_saved, const std::string& clean) {
  if (text == kOldContents) return must_be_saved ? "nothing was saved" : "";
  try {
    return wrong_figure(parse_record(text, "the output"), parse_record(clean, "the clean run"));
  } catch (const InputError& error) {
    return error.what();
  }
}

}  // namespace

std::vector<int> tagged_processes(const std::string& tag) {
  std::vector<int> pids;
  for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
    const std::optional<int> pid = parse_number<int>(entry.path().filename().string());
    if (pid && read_setting(entry.path() / "environ").find(tag + '\0') != std::string::npos)
      pids.push_back(*pid);
  }
  return pids;
}

bool eventually(const std::function<bool()>& holds) {
  for (const auto deadline = Clock::now() + 30s; Clock::now() < deadline; pause(20ms)) {
    if (holds()) return true;
  }
  return false;
}

FaultInjector::FaultInjector(std::string ruby) : ruby_(std::move(ruby)) {
  const Scratch scratch;
  const Clock::time_point start = Clock::now();
  cli(sweep_arguments(ruby_, scratch.path("run.json")));
  clean_seconds_ = std::chrono::duration<double>(Clock::now() - start).count();
  clean_record_ = scratch.read("run.json");
}

FaultOutcome FaultInjector::sweep(std::uint64_t seed) const {
  std::mt19937_64 random(seed);
  const Fault& fault = kFaults.at(seed % kFaults.size());
  FaultOutcome outcome{fault.name};
  const Scratch scratch;
  const std::string tag = "TMPDIR=" + scratch.folder();
  bool said_why = false;
  const Child driver(
      supercall_command(sweep_arguments(ruby_, scratch.write("run.json", kOldContents)),
                        {{"TMPDIR", scratch.folder()}}),
      {}, [&](std::string_view line) { said_why |= line.starts_with("supercall: "); });
  pause(std::chrono::duration_cast<Clock::duration>(
      std::chrono::duration<double>(std::uniform_real_distribution(0.0, clean_seconds_)(random))));
  outcome.struck = fault.at_driver ? !driver.ending() : strike_worker(fault, tag, random);
  if (fault.at_driver) driver.signal(fault.signal);

  wait_until([&] { return driver.ending().has_value(); }, Clock::now() + 60s);
  const std::optional<Ending> ending = driver.ending();
  if (!ending) {
    outcome.problem = "the driver hung";
    return outcome;
  }
  const int status = ending->signal != 0 ? 128 + ending->signal : ending->status;
  if (status != 0 && status != (fault.at_driver ? 128 + fault.signal : 125)) {
    outcome.problem = "the driver " + ending->describe() + driver.stderr_tail();
  } else if (status == 125 && !said_why) {
    outcome.problem = "it failed without a message";
  } else if (!eventually([&] { return tagged_processes(tag).empty(); })) {
    outcome.problem = "a process was left";
  } else if (scratch.list() != std::vector<std::string>{"run.json"}) {
    outcome.problem = "a temporary file was left";
  } else {
    outcome.problem = check_file(scratch.read("run.json"), status == 0, clean_record_);
  }
  return outcome;
}

}  // namespace supercall::testing
