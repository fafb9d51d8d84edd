#include <fmt/format.h>

#include <cmath>
#include <filesystem>

#include "bench/experiments/experiment.hpp"
#include "results/text/units.hpp"

namespace supercall::bench {
namespace {

using testing::number;
using testing::supercall_command;

Table agreement() {
  Table table{.title = "task-clock per call against ns per call (target: within 10%)",
              .columns = {{"shape", true}, {"cells"}, {"within 10%"}, {"worst"}, {"target", true}}};
  for (const char* shape : {"zsuper", "kwargs"}) {
    const Timed run =
        timed(supercall_command({"run", "--depths", "5,20,50", "--shape", shape, "--ruby", ruby(),
                                 "--perf-stat", "task-clock", "--format", "csv"}));
    const std::vector<testing::CsvRow> rows = run.result.csv();
    std::size_t within = 0;
    double worst = 0;
    for (const testing::CsvRow& row : rows) {
      const double error =
          std::abs((number(row, "task-clock_per_call") / number(row, "ns_per_call")) - 1);
      within += error <= 0.1 ? 1 : 0;
      worst = std::max(worst, error);
    }
    table.rows.push_back({{shape},
                          {std::to_string(rows.size())},
                          {std::to_string(within)},
                          {format_percent(worst)},
                          target_field(within == rows.size())});
  }
  return table;
}

Table times() {
  Table table{.title = "wall time (target for profile: under 3 s)",
              .columns = {{"command", true}, {"time"}, {"target", true}}};
  const testing::Scratch scratch;
  for (const std::string option :
       {"--seed=1", "--perf-stat=task-clock", "--perf-record=cpu-clock"}) {
    Command command = supercall_command({"run", "--ruby", ruby(), option});
    command.folder = scratch.folder();
    table.rows.push_back(
        {{"run " + option}, {format_nanoseconds(1e9 * timed(command).seconds)}, {}});
  }
  for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch.folder())) {
    if (entry.path().extension() == ".map")
      std::filesystem::remove("/tmp" / entry.path().filename());
  }
  for (const std::string flag : {"", " --yjit", " --zjit"}) {
    const double seconds =
        timed(supercall_command({"profile", "-e", ruby() + flag, "--depth", "50"})).seconds;
    table.rows.push_back({{fmt::format("profile -e 'ruby{}' --depth 50", flag)},
                          {format_nanoseconds(1e9 * seconds)},
                          target_field(seconds < 3)});
  }
  return table;
}

const Experiment kPerf("perf",
                       "Do perf's counts agree with the timing, and what do its passes cost?",
                       [] { return Document{.tables = {agreement(), times()}}; });

}  // namespace
}  // namespace supercall::bench
