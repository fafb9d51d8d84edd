#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>
#include <filesystem>
#include <random>
#include <regex>

#include "bench/experiments/long_loops.hpp"
#include "bench/experiments/stateful_jobs.hpp"
#include "bench/experiments/sweeps.hpp"
#include "drivers/cli/console.hpp"
#include "drivers/process/files.hpp"
#include "generators/benchmark_file.hpp"
#include "generators/chain.hpp"
#include "results/text/text.hpp"

// Users' own code, which may keep state, against long plain loops.
namespace supercall::bench {
namespace {

namespace fs = std::filesystem;

// JSON is YAML.
std::string yaml_of(const Job& job) {
  return boost::json::serialize(
      boost::json::object{{"prelude", fmt::format("{}", fmt::join(job.preludes, "\n"))},
                          {"benchmark", boost::json::object{{"job", job.script}}}});
}

PlainLoop plain_loop(const Job& job, const Recipe& recipe) {
  const std::string code = fmt::format(
      "{}\nLOOP = lambda do |_, __calls, __turns|\nwhile (__calls -= 1) >= 0\n{}\nend\n"
      "while (__turns -= 1) >= 0\nend\nend.method(:call)",
      fmt::join(job.preludes, "\n"), job.script);
  // As long as the witness was, and half as long again.
  const double witness_ns =
      static_cast<double>(recipe.witness.value_or(Witness{}).calls) * recipe.call_ns;
  return {fmt::format(
              "{}RECEIVER = nil\neval({}.dup.force_encoding('UTF-8'), TOPLEVEL_BINDING, {})",
              recipe.alone ? "WALL_CLOCK = true\n" : "", ruby_string(code), ruby_string(job.file)),
          1, 1.5 * std::max(1.0, (recipe.skip_ns + witness_ns) / 1e9), true};
}

std::size_t setting(const char* variable, std::size_t otherwise) {
  return parse_number<std::size_t>(peer(variable)).value_or(otherwise);
}

class Survey {
 public:
  // Each job's line goes to stderr as it ends, since this takes long.
  void add(const Job& job, bool settles) {
    const Clock::time_point start = Clock::now();
    const Record record =
        record_of({"--ruby", ruby(), "--jit", "yjit", "--max-time", time_, "--precision",
                   precision_, "--file", scratch_.write("job.yml", yaml_of(job))});
    std::string line = fmt::format("{}: {:.1f} s", job.name,
                                   std::chrono::duration<double>(Clock::now() - start).count());
    const Analysis analysis(record);
    bool has_figures = true;
    bool has_any = false;
    for (const std::optional<Cost>& cost : analysis.benchmarks.front().front().costs) {
      if (!cost) continue;
      line += fmt::format("; {} {}", name_of(cost->status), cost->cause.substr(0, 150));
      has_figures &= cost->status <= Status::too_fast;
      has_any |= cost->measured();
      if (settles && cost->measured()) line += compare(job, *cost);
    }
    complain(line);
    ++(settles ? settling_ : growing_);
    if (settles && has_figures) ++with_figures_;
    if (!settles && !has_any) ++refused_;
  }

  [[nodiscard]] Document document() const {
    Table counts{.columns = {{"jobs", true}, {"all"}, {"as they should be"}, {}}};
    counts.rows.push_back({{"settle, and get figures"},
                           Field::of(settling_),
                           Field::of(with_figures_),
                           target_field(with_figures_ >= 0.9 * settling_)});
    counts.rows.push_back({{"never settle, and fail"},
                           Field::of(growing_),
                           Field::of(refused_),
                           target_field(refused_ == growing_)});
    return {.tables = {counts, ok_.table("ok cells against long loops"),
                       imprecise_.table("cells that time ran out on, against long loops")}};
  }

 private:
  // A long loop is one process, and may not meet the cell's machine, so some need several passes.
  std::string compare(const Job& job, const Cost& cost) {
    std::vector<double> ratios;
    const auto in_doubt = [&] { return ratios.empty() || std::abs(median(ratios) - 1) > 0.1; };
    for (std::size_t pass = 0; pass < passes_ && in_doubt(); ++pass) {
      const LongRun run =
          long_run(plain_loop(job, cost.cell->recipes.back()), cost.cell->executable);
      const std::optional<double> ratio = run.ratio_of(cost);
      if (ratio) ratios.push_back(*ratio);
      (cost.status == Status::ok ? ok_ : imprecise_)
          .add(job.name + ' ' + cost.cell->executable, cost, ratio);
    }
    return ratios.empty() ? ""
                          : fmt::format("{:+.1f}% at a pace of {:.0f}", 100 * (median(ratios) - 1),
                                        median_of(cost.processes, &ProcessCost::pace_ns));
  }

  testing::Scratch scratch_;
  std::string time_ = fmt::format("{}s", setting("SECONDS_EACH", 30));
  std::string precision_ = fmt::format("{}%", setting("PRECISION", 2));
  std::size_t passes_ = setting("PASSES", 5);
  Errors ok_{0.03, 0.15};
  Errors imprecise_{0.03, 0.15};
  int settling_ = 0;
  int with_figures_ = 0;
  int growing_ = 0;
  int refused_ = 0;
};

// Calls `visit(job)` for JOBS seeds from FIRST_SEED.
void for_each_stateful(auto visit) {
  const std::size_t first = setting("FIRST_SEED", 0);
  for (std::size_t seed = first; seed < first + setting("JOBS", 100); ++seed)
    visit(stateful_job(seed));
}

Document stateful() {
  Survey survey;
  for_each_stateful([&](const StatefulJob& it) { survey.add(it.job, it.settles); });
  return survey.document();
}

Document planted() {
  const testing::Scratch scratch;
  std::map<int, int> statuses;
  for_each_stateful([&](const StatefulJob& it) {
    if (!it.settles) return;
    const int status =
        testing::cli({"run", "--fail-if-slower", "5%", "--file",
                      scratch.write("job.yml", yaml_of(it.job)), "-e",
                      fmt::format("old::{0} --yjit;new::env SLOW=1 {0} --yjit", ruby())})
            .status;
    complain(fmt::format("{}: exit {}", it.job.name, status));
    ++statuses[status];
  });
  return {.tables = {{.title = "--fail-if-slower 5%, with a fifth more work planted in each job",
                      .columns = {{"exit 0"}, {"exit 1"}, {"exit 125"}, {}},
                      .rows = {{Field::of(statuses[0]), Field::of(statuses[1]),
                                Field::of(statuses[125]), target_field(statuses[0] == 0)}}}}};
}

// One job of each file, at random. Jobs of one long call are no loops to compare with.
Document cruby() {
  const std::string folder = peer("CRUBY_BENCHMARKS");
  if (folder.empty()) throw std::runtime_error("set CRUBY_BENCHMARKS to CRuby's benchmark folder");
  std::vector<std::string> files;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
    if (entry.path().extension() == ".yml") files.push_back(entry.path());
  }
  std::ranges::sort(files);
  std::mt19937_64 random(setting("FIRST_SEED", 0));
  std::ranges::shuffle(files, random);
  const auto is_about_calls = [](const std::string& file) {
    return std::regex_search(fs::path(file).stem().string(), std::regex("super|send|method|call"));
  };
  std::ranges::stable_partition(files, is_about_calls);
  Survey survey;
  std::size_t others = setting("JOBS", 30);
  for (const std::string& file : files) {
    const std::string text = read_file(file, kMaxBenchmarkFileBytes);
    if (std::regex_search(text, std::regex(R"(loop_count: 1\s)"))) continue;
    if (!is_about_calls(file) && others == 0) break;
    try {
      const std::vector<Job> jobs = parse_benchmarks(text, file, file).jobs;
      Job job = jobs.at(random() % jobs.size());
      job.name = fs::path(file).stem().string() + ' ' + job.name;
      survey.add(job, true);
      if (!is_about_calls(file)) --others;
    } catch (const std::runtime_error& error) {
      complain(error.what());
    }
  }
  return survey.document();
}

// The worker's one heuristic, age_malloc, stays only while this shows that it helps.
Document large_blocks() {
  const testing::Scratch scratch;
  const Job job{.name = "1 MB", .script = "'x' * 1_000_000"};
  const std::string undo = scratch.write(
      "undo.rb",
      "module Supercall; singleton_class.prepend(Module.new { def age_malloc; end }); end");
  const Record record =
      record_of({"--max-time", "15s", "--file", scratch.write("job.yml", yaml_of(job)), "-e",
                 fmt::format("with::{0};without::{0} -r{1}", ruby(), undo)});
  const Analysis analysis(record);
  Document document;
  for (const std::optional<Cost>& cost : analysis.benchmarks.front().front().costs) {
    if (!cost || !cost->measured()) continue;
    PlainLoop loop = plain_loop(job, cost->cell->recipes.back());
    loop.seconds = 3;
    Errors errors(0.03, 0.15);
    for (int pass = 0; pass < 3; ++pass)
      errors.add(job.name, *cost, long_run(loop, kNoJit).ratio_of(*cost));
    document.tables.push_back(errors.table(cost->cell->executable + " age_malloc"));
  }
  return document;
}

const Experiment kLargeBlocks("large-blocks",
                              "a job that takes large blocks, with and without age_malloc",
                              large_blocks);
const Experiment kStateful("stateful", "seeded jobs that keep state, against long plain loops",
                           stateful);
const Experiment kPlanted("planted", "the gate on the same jobs, made a fifth slower", planted);
const Experiment kCruby("cruby", "CRuby's own benchmarks against long plain loops", cruby);

}  // namespace
}  // namespace supercall::bench
