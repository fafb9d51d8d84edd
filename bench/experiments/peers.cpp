#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <cmath>
#include <deque>
#include <filesystem>
#include <functional>

#include "bench/experiments/sweeps.hpp"
#include "generators/chain.hpp"
#include "results/model/json.hpp"
#include "results/stats/location.hpp"
#include "results/text/text.hpp"
#include "results/text/units.hpp"

// Depths 0 to 50 by 5, the interpreter against YJIT, by each tool.
namespace supercall::bench {
namespace {

using testing::Scratch;

constexpr int kPasses = 10;
constexpr std::array kModes{"nojit", "yjit"};

struct Tool {
  std::string name;
  // How many of the passes it takes part in; the slow ones would take an hour.
  int runs = 0;
  std::function<Costs()> sweep;
  std::vector<Costs> results;
  std::vector<double> seconds;
};

std::string chain(int depth) {
  return chain_definitions(catalogue().front(), depth) + fmt::format("receiver = C{}.new\n", depth);
}

// Calls `measure(ruby_command, depth)` for each cell.
Costs each_cell(const std::function<double(Arguments, int)>& measure) {
  Costs costs;
  for (const int depth : default_depths()) {
    for (const char* mode : kModes) costs[mode][depth] = measure(ruby_in(mode), depth);
  }
  return costs;
}

Costs million_calls() {
  std::deque<std::string> answers;
  std::map<std::string, Child> workers;
  for (const char* mode : kModes) {
    Arguments command = ruby_in(mode);
    command.emplace_back(SUPERCALL_SOURCE "/bench/experiments/million_calls.rb");
    workers.try_emplace(mode, Command{command},
                        [&](std::string_view line) { answers.emplace_back(line); });
  }
  return each_cell([&](const Arguments& command, int depth) {
    answers.clear();
    workers.at(command.size() == 1 ? "nojit" : "yjit").write(fmt::format("{}\n", depth));
    wait_until([&] { return !answers.empty(); }, Clock::now() + std::chrono::minutes(1));
    return std::stod(answers.at(0));
  });
}

// Tuned, it gets its low-overhead string form, and a low threshold so that its loop is compiled.
Costs benchmark_ips(const std::string& library, bool tuned) {
  return each_cell([&](Arguments command, int depth) {
    if (tuned && command.size() > 1) command.emplace_back("--yjit-call-threshold=1");
    command.insert(command.end(), {"-I", library, "-rbenchmark/ips", "-"});
    const std::string job =
        tuned ? "x.config(time: 0.1, warmup: 0.02); x.report('foo', 'RECEIVER.foo')"
              : "x.report('foo') { receiver.foo }";
    const std::string program = fmt::format(
        "{}RECEIVER = receiver\nputs 1e9 / Benchmark.ips(quiet: true) {{ |x| {} "
        "}}.entries.first.ips",
        chain(depth), job);
    return std::stod(timed({command}, program).result.out);
  });
}

Costs benchmark_driver(const std::string& program, bool tuned) {
  const Scratch scratch;
  Arguments command{
      ruby(),
      program,
      "-o",
      "markdown",
      "-e",
      fmt::format("nojit::{0}{1};yjit::{0}{1} {2}", ruby(), tuned ? " --disable-gems" : "",
                  tuned ? "--yjit-call-threshold=1" : "--yjit")};
  if (tuned) command.insert(command.end(), {"--run-duration", "0.1"});
  for (const int depth : default_depths()) {
    const std::string name = std::to_string(depth);
    command.push_back(
        scratch.write(name + ".yml",
                      testing::cli({"generate", "--depth", name, "--as", "benchmark-driver"}).out));
  }
  Costs costs;
  const std::string output = timed({command}).result.out;
  for (const std::string_view line : split(output, '\n')) {
    if (!line.starts_with("|zsuper-")) continue;
    const std::vector<std::string_view> fields = split(line, '|');
    for (std::size_t at = 0; at < kModes.size(); ++at) {
      const std::string_view ips = trim(fields.at(2 + at));
      const std::map<char, double> units{{'k', 1e3}, {'M', 1e6}, {'G', 1e9}};
      const double unit = units.contains(ips.back()) ? units.at(ips.back()) : 1;
      costs[kModes.at(at)][std::stoi(std::string(fields[1].substr(7)))] =
          1e9 / (std::stod(std::string(ips)) * unit);
    }
  }
  return costs;
}

// Through its harness alone: run_benchmarks.rb changes the machine's settings.
Costs ruby_bench(const std::string& checkout, bool tuned) {
  const Scratch scratch;
  std::filesystem::create_directory_symlink(std::filesystem::absolute(checkout) / "harness",
                                            scratch.path("harness"));
  return each_cell([&](Arguments arguments, int depth) {
    const std::string program =
        testing::cli({"generate", "--depth", std::to_string(depth), "--as", "ruby-bench"}).out;
    arguments.push_back(scratch.write("benchmarks/chain.rb", program));
    Command command{
        arguments, {{"RESULT_JSON_PATH", scratch.path("result.json")}}, scratch.folder()};
    if (tuned)
      command.environment.insert(
          {{"WARMUP_ITRS", "1"}, {"MIN_BENCH_ITRS", "1"}, {"MIN_BENCH_TIME", "0"}});
    timed(command);
    const boost::json::value result = parse_json(scratch.read("result.json"), "result.json");
    const boost::json::array& iterations = result.at("bench").as_array();
    double seconds = 0;
    for (const boost::json::value& iteration : iterations) seconds += iteration.to_number<double>();
    const double calls = 1000 * std::stod(program.substr(program.rfind("receiver, ") + 10));
    return seconds * 1e9 / static_cast<double>(iterations.size()) / calls;
  });
}

std::vector<Tool> tools(Document& document, bool with_peers) {
  std::vector<Tool> all{
      {"supercall", kPasses,
       [] { return costs_in(timed(run_on_ruby({"50", "5", "--jit", "yjit"})).result); }},
      {"million calls", 3, million_calls}};
  const auto add = [&](const std::string& name, const char* variable, const char* program,
                       auto sweep) {
    const std::string path = peer(variable, program);
    if (path.empty()) {
      document.notes.push_back(fmt::format("{} was left out: set {}", name, variable));
      return;
    }
    all.push_back({name, 1, [=] { return sweep(path, false); }});
    all.push_back({name + ", tuned", 3, [=] { return sweep(path, true); }});
  };
  if (with_peers) {
    add("benchmark-ips", "BENCHMARK_IPS", "", benchmark_ips);
    add("benchmark-driver", "BENCHMARK_DRIVER", "benchmark-driver", benchmark_driver);
    add("ruby-bench", "RUBY_BENCH", "", ruby_bench);
  }
  return all;
}

Document side_by_side(bool with_peers) {
  Document document;
  std::vector<Tool> all = tools(document, with_peers);
  std::vector<Costs> references;
  for (int pass = 0; pass < kPasses; ++pass) {
    references.push_back(reference_pass({kModes.begin(), kModes.end()}, default_depths()));
    for (Tool& tool : all) {
      if (pass >= tool.runs) continue;
      const Clock::time_point start = Clock::now();
      tool.results.push_back(tool.sweep());
      tool.seconds.push_back(std::chrono::duration<double>(Clock::now() - start).count());
    }
  }
  const Costs reference = typical(references);
  Table table{
      .title =
          "errors are of the yjit/nojit ratio in one run, from depth 5 on, against the reference",
      .columns = {{"tool", true},
                  {"runs"},
                  {"wall time"},
                  {"times ours"},
                  {"spread"},
                  {"median error"},
                  {"worst error"}}};
  for (const Tool& tool : all) {
    std::vector<double> errors;
    for (const Costs& run : tool.results) {
      for (const int depth : default_depths()) {
        if (depth > 0)
          errors.push_back(std::abs((ratio_at(run, depth) / ratio_at(reference, depth)) - 1));
      }
    }
    table.rows.push_back({{tool.name},
                          Field::of(tool.runs),
                          {format_nanoseconds(1e9 * median(tool.seconds))},
                          {three_digits(median(tool.seconds) / median(all.front().seconds))},
                          {tool.runs > 1 ? percent(ratio_spread(tool.results)) : "-"},
                          {percent(median(errors))},
                          {percent(std::ranges::max(errors))}});
  }
  table.notes = {
      "Targets: a spread of at most 1%; million calls at 20 times ours, with a goal of 40; "
      "benchmark-driver at 200."};
  document.tables.push_back(std::move(table));
  return document;
}

const Experiment kPlain("plain", "the default sweep beside the million-call script",
                        [] { return side_by_side(false); });
const Experiment kPeers("peers", "the same beside every peer that is installed",
                        [] { return side_by_side(true); });

}  // namespace
}  // namespace supercall::bench
