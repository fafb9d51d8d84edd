#include <fmt/format.h>

#include <deque>

#include "bench/experiments/sweeps.hpp"
#include "drivers/cli/console.hpp"
#include "drivers/process/host.hpp"
#include "results/stats/location.hpp"
#include "results/text/text.hpp"
#include "results/text/units.hpp"

namespace supercall::bench {
namespace {

// With one executable on both sides: the interpreter, YJIT and ZJIT in turn, and two runs of a
// single depth for each sweep.
std::vector<Field> coverage_row(const std::string& label, int wanted, double least, double most) {
  int cells = 0;
  int held = 0;
  for (int run = 0; cells < wanted; ++run) {
    const std::string command =
        ruby() + std::array{"", " --yjit", " --zjit"}.at(static_cast<std::size_t>(run / 3 % 3));
    const std::string depths = run % 3 == 0 ? "5..50:5" : std::to_string(1 + (run * 7 % 50));
    const Command both = testing::supercall_command({"run", "--depths", depths, "--format", "csv",
                                                     "-e", fmt::format("a::{0};b::{0}", command)});
    for (const testing::CsvRow& row : timed(both).result.csv()) {
      if (row.at("ratio").empty()) continue;
      ++cells;
      held +=
          testing::number(row, "ratio_low") <= 1 && testing::number(row, "ratio_high") >= 1 ? 1 : 0;
    }
  }
  const double share = static_cast<double>(held) / cells;
  return {
      {label}, Field::of(cells), {percent(share)}, target_field(share >= least && share <= most)};
}

Table coverage_table(std::vector<Field> row) {
  return {.columns = {{"machine", true}, {"cells"}, {"intervals that hold 1"}, {}},
          .rows = {std::move(row)}};
}

Document quiet_coverage() {
  return {.tables = {coverage_table(coverage_row("quiet", 1000, 0.93, 0.98))}};
}

// The same code under several names: a snippet, a shape and a block of benchmark-ips in turn, each
// on the interpreter and both JITs.
Document versus_coverage() {
  const testing::Scratch scratch;
  const std::string chain =
      "class A; def foo = 1; end; class B < A; def foo = super; end; O = B.new";
  Arguments snippets{"--prelude", chain};
  std::string shapes = "shapes:\n";
  for (const char* name : {"a", "b", "c", "d", "e"}) {
    snippets.insert(snippets.end(), {"--code", "O.foo; O.foo; O.foo"});
    shapes += fmt::format("  - name: {}\n", name);
  }
  const std::string script = chain + R"(
Benchmark.ips { |x| 5.times { x.report { O.foo; O.foo; O.foo } }; x.compare! })";
  const std::array kinds{
      snippets, Arguments{scratch.write("s.yml", shapes), "--depths", "12", "--versus", "a"},
      Arguments{scratch.write("ips.rb", script)}};
  const int wanted = parse_number<int>(peer("CELLS")).value_or(600);
  int cells = 0;
  int held = 0;
  for (std::size_t run = 0; cells < wanted; ++run) {
    Arguments arguments = kinds.at(run % kinds.size());
    // Each Ruby starts sooner without RubyGems.
    arguments.insert(arguments.begin(), {"run", "--format", "csv", "--max-time", "20s", "--ruby",
                                         ruby() + " --disable-gems"});
    for (const testing::CsvRow& row : timed(testing::supercall_command(arguments)).result.csv()) {
      if (row.at("versus_ratio").empty()) continue;
      ++cells;
      held += testing::number(row, "versus_low") <= 1 && testing::number(row, "versus_high") >= 1
                  ? 1
                  : 0;
    }
    complain(fmt::format("{} of {} so far", held, cells));
  }
  const double share = static_cast<double>(held) / cells;
  return {.tables = {coverage_table({{"quiet"},
                                     Field::of(cells),
                                     {percent(share)},
                                     target_field(share >= 0.93 && share <= 0.98)})}};
}

Document busy_coverage() {
  std::deque<Child> burners;
  for (int cpu = 0; cpu < allowed_cpus(); ++cpu) {
    burners.emplace_back(Command{{"sh", "-c", "while :; do :; done"}}, LineHandler{});
  }
  return {.tables = {coverage_table(coverage_row("a busy process on each core", 1000, 0.90, 1))}};
}

// Really makes 6% more calls at depth 25 than it is asked for.
constexpr std::string_view kSlower = R"(
module Supercall
  singleton_class.prepend(Module.new do
    def time(collect, orders, *)
      asked = orders.dup
      at = -5
      while (at += 5) < orders.size
        orders[at + 4] = (orders[at + 4] * 1.06).round if orders[at] == 25
      end
      results = super
      results[(at -= 5) * 2 + 1] = asked[at + 4] while at > 0
      results
    end
  end)
end)";

Document gate() {
  const testing::Scratch scratch;
  Table table{
      .title = "100 runs each of --fail-if-slower 3%, on ten depths under YJIT",
      .columns = {{"builds", true}, {"exit 0"}, {"exit 1"}, {"exit 125"}, {"median time"}, {}}};
  for (const bool slower : {false, true}) {
    const std::string patch = slower ? " -r" + scratch.write("slower.rb", kSlower) : "";
    std::map<int, int> statuses;
    std::vector<double> ns;
    for (int run = 0; run < 100; ++run) {
      const Clock::time_point start = Clock::now();
      ++statuses[testing::cli({"run", "--depths", "5..50:5", "--fail-if-slower", "3%", "-e",
                               fmt::format("a::{0} --yjit;b::{0} --yjit{1}", ruby(), patch)})
                     .status];
      ns.push_back(std::chrono::duration<double, std::nano>(Clock::now() - start).count());
    }
    table.rows.push_back({{slower ? "one cell 6% slower" : "equal"},
                          Field::of(statuses[0]),
                          Field::of(statuses[1]),
                          Field::of(statuses[125]),
                          {format_nanoseconds(median(ns))},
                          target_field(slower ? statuses[1] >= 95 : statuses[1] <= 1)});
  }
  return {.tables = {table}};
}

const Experiment kCoverage("coverage", "how often a 95% interval holds the truth", quiet_coverage);
const Experiment kVersus("coverage-versus", "the same for one benchmark against another",
                         versus_coverage);
const Experiment kBusy("coverage-busy", "the same with a busy process on each core", busy_coverage);
const Experiment kGate("gate", "false alarms and misses of --fail-if-slower", gate);

}  // namespace
}  // namespace supercall::bench
