#include "drivers/perf/availability.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "drivers/process/capture.hpp"
#include "drivers/process/files.hpp"
#include "results/profile/perf_stat.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

Captured count_briefly(const std::string& event, std::optional<int> pid = {}) {
  std::vector<std::string> arguments{"stat", "-x", {kStatSeparator}, "--event=" + event};
  if (pid) arguments.push_back(fmt::format("--pid={}", *pid));
  arguments.emplace_back("true");
  return capture(perf_command(arguments), kPerfPatience);
}

bool was_denied(const Captured& result) {
  return std::ranges::any_of(std::array{"perf_event_paranoid", "ermission"}, [&](const char* sign) {
    return result.errors.find(sign) != std::string::npos;
  });
}

EventSupport support_in(const Captured& result) {
  EventSupport support{kNotSupported};
  for (const std::string_view line : split(result.errors, '\n')) {
    if (const std::optional<Reading> reading = parse_reading(line, false)) {
      support.rows.push_back(reading->event);
      if (reading->problem != kNotSupported) support.problem.clear();
    }
  }
  if (!support.rows.empty()) return support;
  // perf's parser cannot tell a slip from the name of another CPU's event.
  return {fmt::format("{}: {}", kNotSupported,
                      was_denied(result) ? "this user may not count it (see perf_event_paranoid)"
                                         : "perf does not know it here (see perf list)")};
}

}  // namespace

Command perf_command(const std::vector<std::string>& arguments) {
  Command command{{"perf"},
                  {{"LC_ALL", "C"}, {"PERF_CONFIG", "/dev/null"}, {"DEBUGINFOD_URLS", ""}}};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return command;
}

std::string perf_problem(std::optional<int> pid) {
  if (find_program("perf").empty()) {
    return "perf is not on PATH; install it (Linux only: the package linux-perf on Debian, "
           "linux-tools-generic on Ubuntu, perf elsewhere)";
  }
  const Captured result = count_briefly("task-clock", pid);
  if (support_in(result).problem.empty()) return "";
  if (!was_denied(result)) return "perf does not work: 'perf stat' " + result.story;
  const std::string level = read_setting("/proc/sys/kernel/perf_event_paranoid");
  return fmt::format(
      "perf may not watch {} (kernel.perf_event_paranoid is {}); {}",
      pid ? "the worker" : "processes", level,
      pid ? "it belongs to another user, so run as root, give perf CAP_PERFMON and CAP_SYS_PTRACE, "
            "or use a rootless engine"
          : "run 'sudo sysctl kernel.perf_event_paranoid=1', or give perf CAP_PERFMON");
}

std::vector<EventSupport> event_support(const std::vector<std::string>& events) {
  std::vector<EventSupport> all;
  all.reserve(events.size());
  for (const std::string& event : events) all.push_back(support_in(count_briefly(event)));
  return all;
}

}  // namespace supercall
