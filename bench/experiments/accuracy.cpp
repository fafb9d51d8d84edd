#include <fmt/format.h>
#include <fmt/ranges.h>

#include "bench/experiments/long_loops.hpp"
#include "bench/experiments/sweeps.hpp"
#include "drivers/cli/values.hpp"
#include "generators/chain.hpp"
#include "results/table/fields.hpp"
#include "results/text/units.hpp"

namespace supercall::bench {
namespace {

// One depth of a shape as a plain program, with the loop that `run` times.
PlainLoop plain_loop(const Shape& shape, int depth) {
  return {fmt::format("{}receiver = {}\n{}LOOP = method(:measure)\nRECEIVER = receiver\n",
                      chain_definitions(shape, depth), chain_receiver(shape, depth),
                      loop_method(shape, depth, "measure")),
          shape.receivers, 0.06, false};
}

// Each pass sweeps the shape, and then runs a long loop for each cell.
void compare(Errors& errors, const Shape& shape, const std::vector<int>& depths, int passes) {
  for (int pass = 0; pass < passes; ++pass) {
    const Record record = record_of({"--ruby", ruby(), "--shape", shape.name, "--max-time", "2s",
                                     "--depths", fmt::format("{}", fmt::join(depths, ","))});
    for_each_row(Analysis(record), [&](const Benchmark& benchmark, const Row& row) {
      for (const std::optional<Cost>& cost : row.costs) {
        if (!cost || !cost->measured()) continue;
        const std::string& mode = cost->cell->executable;
        std::optional<double> ratio;
        for (int tries = 0; tries < 3 && !ratio; ++tries)
          ratio = long_run(plain_loop(shape, row.depth.value_or(0)), mode).ratio_of(*cost);
        errors.add(fmt::format("{} {}", row_name(benchmark, row), mode), *cost, ratio);
      }
    });
  }
}

Document accuracy() {
  Errors errors(0.02, 0.05);
  compare(errors, catalogue().front(), parse_depths("3,5..50:5,37,61"), 7);
  return {.tables = {errors.table("the bare chain in a sweep, against long loops")}};
}

Document every_shape() {
  Errors errors(0.02, 0.05);
  for (const Shape& shape : catalogue()) compare(errors, shape, {3, 20}, 3);
  return {.tables = {errors.table("every shape at depths 3 and 20, against long loops")}};
}

Document whole_catalogue() {
  const Timed run = timed(run_on_ruby({"--shape", "all"}));
  double cells = 0;
  double ok = 0;
  for (const testing::CsvRow& row : run.result.csv()) {
    if (row.at("depth") == "0") continue;
    ++cells;
    ok += row.at("status") == "ok" ? 1 : 0;
  }
  return {.tables = {{.columns = {{"the whole catalogue", true}, {"measured"}, {"target"}, {}},
                      .rows = {{{"wall time"},
                                {format_nanoseconds(run.seconds * 1e9)},
                                {"61 s"},
                                target_field(run.seconds < 61)},
                               {{"ok cells from depth 5 on"},
                                {percent(ok / cells)},
                                {"90%"},
                                target_field(ok >= 0.9 * cells)}}}}};
}

const Experiment kAccuracy("accuracy", "the bare chain against long plain loops", accuracy);
const Experiment kShapes("shapes", "every shape against long plain loops", every_shape);
const Experiment kCatalogue("catalogue", "the whole catalogue at default settings",
                            whole_catalogue);

}  // namespace
}  // namespace supercall::bench
