#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "bench/experiments/experiment.hpp"
#include "results/history/history.hpp"
#include "results/model/record_file.hpp"
#include "results/run/run_data.hpp"
#include "results/text/text.hpp"
#include "tests/support/synthetic.hpp"

namespace supercall::bench {
namespace {

using namespace testing;

constexpr int kCells = 100;

// `steps` has, for each depth from 1 on, the night from which it costs 3% more.
std::vector<Night> seeded_nights(int count, const std::vector<int>& steps, std::uint64_t seed) {
  std::mt19937_64 random(seed);
  std::vector<Night> nights;
  for (int night = 0; night < count; ++night) {
    const auto factor = [&](int depth) {
      return depth <= std::ssize(steps) && night >= steps[static_cast<std::size_t>(depth - 1)]
                 ? 1.03
                 : 1;
    };
    nights.push_back(
        night_of(nightly_record(night, kCells, factor, seed, random() % 4 == 0 ? 1.3 : 1), ""));
  }
  return nights;
}

Document detection() {
  Table table{
      "100 cells with 0.5% noise, and a machine that is 30% slower on a quarter of the nights",
      {{"nights"},
       {"3% steps on the right night"},
       {"95%", true},
       {"histories with a false alarm"},
       {"1%", true}}};
  std::mt19937_64 random(1);
  for (const auto& [count, histories] : {std::pair(10, 500), {30, 500}, {100, 200}, {365, 100}}) {
    int found = 0;
    int planted = 0;
    int alarms = 0;
    for (int turn = 0; turn < histories; ++turn) {
      alarms += History(seeded_nights(count, {}, random()), {}).changes.empty() ? 0 : 1;
      if (planted >= 1000) continue;
      std::vector<int> steps(kCells / 4);
      for (int& night : steps) night = std::uniform_int_distribution(1, count - 1)(random);
      const History history(seeded_nights(count, steps, random()), {});
      planted += static_cast<int>(steps.size());
      for (const Change& it : history.changes) {
        const auto cell = static_cast<std::size_t>(it.timeline->depth.value_or(0) - 1);
        found +=
            cell < steps.size() && it.after->night - history.nights.data() == steps[cell] ? 1 : 0;
      }
    }
    table.rows.push_back({{std::to_string(count)},
                          {fmt::format("{} of {}", found, planted)},
                          target_field(found >= 0.95 * planted),
                          {fmt::format("{} of {}", alarms, histories)},
                          target_field(alarms <= 0.01 * histories)});
  }
  return {.tables = {table}};
}

// Each night is a copy of one real run, so the files are as large as real ones.
Document speed() {
  Table table{"1,000 records",
              {{"run with", true},
               {"kB each"},
               {"output", true},
               {"seconds"},
               {"2 s", true},
               {"MB"},
               {"200 MB", true}}};
  for (const Arguments& options : {Arguments{"--depths", "2,50"},
                                   {"--depths", "2,50", "--shape", "zsuper,block,forward,direct"},
                                   {"50", "5"}}) {
    const Scratch scratch;
    Arguments run{
        "run",      "--jit", "yjit", "--ruby", "fixed::" + ruby(), "--ruby", "trunk::" + ruby(),
        "--format", "json"};
    run.insert(run.end(), options.begin(), options.end());
    Record record = parse_record(timed(supercall_command(run)).result.out, "the run");
    std::string text = render_record(Analysis(record));
    const std::size_t date = text.find(record.started);
    for (int night = 0; night < 1000; ++night) {
      text.replace(date, record.started.size(),
                   nightly_record(night, 1, [](int) { return 1; }, 1).started);
      scratch.write(fmt::format("nights/{}.json", night), text);
    }
    for (const Arguments& output :
         {Arguments{"--format", "table"}, {"--format", "csv"}, {"-o", scratch.path("h.html")}}) {
      const Command command =
          supercall_command({"history", scratch.path("nights"), output[0], output[1]});
      const double seconds = median_seconds(command, 3);
      const double megabytes = peak_memory(command) / 1e6;
      table.rows.push_back({{shell_join(options)},
                            {std::to_string(text.size() / 1000)},
                            {output[0] == "-o" ? "html" : output[1]},
                            {fmt::format("{:.2f}", seconds)},
                            target_field(seconds < 2),
                            {fmt::format("{:.0f}", megabytes)},
                            target_field(megabytes < 200)});
    }
  }
  return {.tables = {table}};
}

const Experiment kDetection("history", "Does history find small steps, and no others?", detection);
const Experiment kSpeed("history-speed", "What do a thousand records take?", speed);

}  // namespace
}  // namespace supercall::bench
