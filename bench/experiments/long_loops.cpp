#include "bench/experiments/long_loops.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <sstream>

#include "bench/experiments/sweeps.hpp"
#include "drivers/process/files.hpp"
#include "generators/chain.hpp"
#include "results/model/record_file.hpp"

namespace supercall::bench {

std::optional<double> LongRun::ratio_of(const Cost& cost) const {
  const double pace = median_of(cost.processes, &ProcessCost::pace_ns);
  const auto is_like = [&](const Stretch& it) {
    return it.pace_ns < kSamePace * pace && pace < kSamePace * it.pace_ns;
  };
  Stretch like;
  double all_ns = 0;
  std::vector<double> empty_ns;
  for (std::size_t at = 1; at < stretches.size(); ++at) {
    const Stretch& it = stretches[at];
    if (it.calls > 0) all_ns += it.ns;
    if (!is_like(it) || !is_like(stretches[at - 1])) continue;
    if (it.calls == 0) {
      empty_ns.push_back(it.ns / 100'000);
    } else {
      like = {like.calls + it.calls, like.ns + it.ns};
    }
  }
  // Fewer could miss a script's rare slow calls, or hold nothing else.
  if (empty_ns.empty() || like.ns < all_ns / 4) return std::nullopt;
  // Where the loop leaves compiled code, so does the empty turn that belongs to it.
  const double empty = cost.cell->recipes.back().lead > 0
                           ? median_of(cost.processes, &ProcessCost::empty_ns)
                           : median(empty_ns);
  return cost.ns.value.value_or(0) / ((like.ns / like.calls) - empty);
}

LongRun long_run(const PlainLoop& loop, const std::string& mode) {
  Arguments command = ruby_in(mode);
  command.insert(command.end(), {loop.gems ? "--enable-gems" : "--disable-gems", "-"});
  const std::string program =
      fmt::format("{}\n{}\nCALLS = {}\nSECONDS = {}\nputs '', 'stretches'\n{}",
                  ruby_module("heap.rb"), loop.code, loop.receivers, loop.seconds,
                  read_setting(SUPERCALL_SOURCE "/bench/experiments/long_loop.rb"));
  const std::string output = timed({command}, program).result.out;
  std::istringstream lines(output.substr(output.find('\n', output.rfind("stretches"))));
  LongRun run;
  for (LongRun::Stretch it; lines >> it.calls >> it.ns >> it.pace_ns;) run.stretches.push_back(it);
  return run;
}

Record record_of(Arguments arguments) {
  arguments.insert(arguments.begin(), {"run", "--format", "json"});
  return parse_record(capture(testing::supercall_command(arguments), std::chrono::hours(1)).output,
                      "the run");
}

void Errors::add(const std::string& cell, const Cost& cost, std::optional<double> ratio) {
  passes_.push_back({cell, median_of(cost.processes, &ProcessCost::pace_ns), ratio});
}

Table Errors::table(const std::string& title) const {
  Table table{.title = title,
              .columns = {{"machine", true},
                          {"cells"},
                          {"never at one pace"},
                          {"median error"},
                          {},
                          {"worst"},
                          {}}};
  if (passes_.empty()) return table;
  const double slowed =
      kSamePace * kSamePace * std::ranges::min(passes_, {}, &Pass::pace_ns).pace_ns;
  for (const bool quiet : {true, false}) {
    const std::string machine = quiet ? "at its best" : "slowed";
    std::map<std::string, std::vector<double>> cells;
    for (const Pass& pass : passes_) {
      if ((pass.pace_ns <= slowed) != quiet) continue;
      std::vector<double>& ratios = cells[pass.cell];
      if (pass.ratio) ratios.push_back(*pass.ratio);
    }
    std::vector<double> errors;
    for (const auto& [cell, ratios] : cells) {
      if (ratios.empty()) continue;
      const double error = median(ratios) - 1;
      if (errors.emplace_back(std::abs(error)) > worst_target_)
        table.notes.push_back(
            fmt::format("{}, {}: {:+.1f}%, passes: {}", machine, cell, 100 * error, ratios.size()));
    }
    if (errors.empty()) continue;
    const double worst = std::ranges::max(errors);
    table.rows.push_back({{machine},
                          Field::of(static_cast<double>(errors.size())),
                          Field::of(static_cast<double>(cells.size() - errors.size())),
                          {percent(median(errors))},
                          target_field(median(errors) <= median_target_),
                          {percent(worst)},
                          target_field(worst <= worst_target_)});
  }
  return table;
}

}  // namespace supercall::bench
