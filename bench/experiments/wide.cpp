#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "bench/experiments/sweeps.hpp"
#include "drivers/cli/values.hpp"
#include "drivers/process/files.hpp"
#include "results/run/run_data.hpp"
#include "results/stats/location.hpp"
#include "results/text/text.hpp"
#include "results/text/units.hpp"
#include "tests/support/engine.hpp"
#include "tests/support/sshd.hpp"
#include "tests/support/synthetic.hpp"

// Each way of using `run` and `report`, on small inputs and on large ones.
namespace supercall::bench {
namespace {

using testing::Scratch;
using testing::supercall_command;

Field seconds_field(double seconds) { return {format_nanoseconds(seconds * 1e9)}; }

std::string fifty_jobs() {
  const std::array scripts{"text.upcase", "list.sum", "list.map { _1 + 1 }", "table[:key]",
                           "text =~ /c/"};
  std::string yaml =
      "prelude: |\n  text = 'abc'; list = (1..10).to_a; table = { key: 1 }\nbenchmark:\n";
  for (std::size_t job = 0; job < 50; ++job)
    yaml += fmt::format("  job{}: {}\n", job, scripts.at(job % scripts.size()));
  return yaml;
}

Document runs() {
  const Scratch scratch;
  Arguments eight;
  for (int build = 0; build < 3; ++build)
    eight.insert(eight.end(), {"--ruby", fmt::format("{}::{}", build, ruby())});
  const std::vector<std::pair<std::string, Arguments>> cases{
      {"one depth", {"--depths", "10"}},
      {"the default sweep", {}},
      {"50 depths", {"--depths", "1..50"}},
      {"500 depths", {"--depths", "1..500"}},
      {"depth 5,000", {"--depths", "5000"}},
      {"8 executables", eight},
      {"--precision 0.5%", {"--precision", "0.5%"}},
      {"a YAML file of 50 jobs", {"--file", scratch.write("jobs.yml", fifty_jobs())}}};
  Table table{.title = "the interpreter against YJIT",
              .columns = {{"run", true}, {"cells"}, {"ok"}, {"wall time"}, {"per cell"}}};
  for (auto [label, arguments] : cases) {
    arguments.insert(arguments.end(), {"--jit", "yjit"});
    const Timed run = timed(run_on_ruby(arguments));
    const std::vector<testing::CsvRow> cells = run.result.csv();
    const auto count = static_cast<double>(cells.size());
    const auto settled = std::ranges::count_if(
        cells, [](const auto& row) { return row.at("status") != "imprecise"; });
    table.rows.push_back({{label},
                          Field::of(count),
                          {percent(static_cast<double>(settled) / count)},
                          seconds_field(run.seconds),
                          seconds_field(run.seconds / count)});
  }
  return {.tables = {table}};
}

Document reports() {
  const Scratch scratch;
  Table table{.title = "`report`, on sweeps of so many depths", .columns = {{"format", true}}};
  const std::array formats{"table", "markdown", "csv", "json", "gbench", "svg", "html"};
  for (const char* format : formats) table.rows.push_back({{format}});
  for (const int depths : {100, 1'000, 10'000}) {
    const Record record = testing::sweep_costing(
        parse_depths(fmt::format("1..{}", depths)),
        [](const std::string& name, int depth) { return (name == "nojit" ? 30.0 : 3.0) * depth; });
    const std::string file = scratch.write("run.json", render_record(Analysis(record)));
    table.columns.insert(table.columns.end(), {{std::to_string(depths)}, {.attached = true}});
    for (std::vector<Field>& row : table.rows) {
      const std::string format = row[0].text;
      const Command command =
          format == "svg" || format == "html"
              ? supercall_command({"report", file, "-o", scratch.path("out." + format)})
              : supercall_command({"report", file, "--format", format});
      row.insert(row.end(), {seconds_field(median_seconds(command, 3)),
                             {format_si(peak_memory(command)) + "B"}});
    }
  }
  return {.tables = {table}};
}

// Our own CPU time and memory, without the workers', which /proc has until the process is reaped.
Document driver() {
  std::vector<double> shares;
  double peak = 0;
  for (int run = 0; run < 10; ++run) {
    const Clock::time_point start = Clock::now();
    const Child child(run_on_ruby({"--jit", "yjit"}), {});
    double cpu_ns = 0;
    while (!wait_until([&] { return child.ending().has_value(); },
                       Clock::now() + std::chrono::milliseconds(3))) {
      const std::string schedule = read_setting(fmt::format("/proc/{}/schedstat", child.pid()));
      const std::string status = read_setting(fmt::format("/proc/{}/status", child.pid()));
      if (!schedule.empty()) cpu_ns = std::stod(schedule);
      if (const auto at = status.find("VmHWM:"); at != std::string::npos)
        peak = std::max(peak, 1024 * std::stod(status.substr(at + 6)));
    }
    shares.push_back(cpu_ns /
                     std::chrono::duration<double, std::nano>(Clock::now() - start).count());
  }
  return {
      .tables = {
          {.columns = {{"the driver, in the default sweep", true}, {"measured"}, {"target"}, {}},
           .rows = {
               {{"its share of the wall time"},
                {percent(median(shares))},
                {"5%"},
                target_field(median(shares) < 0.05)},
               {{"peak memory"}, {format_si(peak) + "B"}, {"30MB"}, target_field(peak < 30e6)}}}}};
}

// Runs take turns with the host's.
std::vector<Field> beside_the_host(const std::string& label, const Command& elsewhere) {
  std::array<std::vector<Costs>, 2> costs;
  std::array<std::vector<double>, 2> seconds;
  for (std::size_t turn = 0; turn < 6; ++turn) {
    const Timed run = timed(turn % 2 == 0 ? run_on_ruby({}) : elsewhere);
    costs.at(turn % 2).push_back(costs_in(run.result));
    seconds.at(turn % 2).push_back(run.seconds);
  }
  double worst = 0;
  const Costs there = typical(costs[1]);
  for (const auto& [mode, by_depth] : typical(costs[0])) {
    for (const auto& [depth, ns] : by_depth) {
      if (depth > 0) worst = std::max(worst, std::abs((there.at(mode).at(depth) / ns) - 1));
    }
  }
  const double extra = median(seconds[1]) - median(seconds[0]);
  return {{label},
          seconds_field(median(seconds[0])),
          seconds_field(median(seconds[1])),
          {percent(worst)},
          target_field(extra <= 2 && worst <= 0.05)};
}

Document remote() {
  Table table{.title = "the default sweep, with the interpreter, YJIT and ZJIT",
              .columns = {{"workers in", true},
                          {"on the host"},
                          {"there"},
                          {"worst cell differs"},
                          {"2 s and 5%"}}};
  for (const std::string name : {"docker", "podman"}) {
    if (!testing::Engine::available(name)) continue;
    const testing::Engine engine(name);
    table.rows.push_back(
        beside_the_host(name, supercall_command({"run", "--format", "csv", "--engine", name,
                                                 "--ruby", testing::Engine::kRubyImage},
                                                engine.environment())));
  }
  if (testing::Sshd::available()) {
    const testing::Sshd sshd;
    table.rows.push_back(beside_the_host(
        "ssh",
        supercall_command({"run", "--format", "csv", "--ruby", sshd.client() + ' ' + ruby()})));
  }
  return {.tables = {table}};
}

const Experiment kRuns("runs", "`run` on small and large work", runs);
const Experiment kReports("reports", "`report` to each format, on growing records", reports);
const Experiment kDriver("driver", "the driver's own time and memory", driver);
const Experiment kRemote("remote", "containers and ssh beside the host", remote);

}  // namespace
}  // namespace supercall::bench
