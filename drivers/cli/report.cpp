#include <algorithm>
#include <memory>

#include "drivers/cli/commands.hpp"
#include "drivers/cli/outputs.hpp"
#include "drivers/cli/selection.hpp"
#include "drivers/process/files.hpp"
#include "results/model/input_error.hpp"
#include "results/model/json.hpp"
#include "results/model/record_file.hpp"
#include "results/run/merge.hpp"

namespace supercall {
namespace {

struct ReportOptions {
  std::vector<std::string> files;
  std::string baseline;
  std::string versus;
  std::optional<double> fail_if_slower;
  RunOutputs outputs;
};

int report(const ReportOptions& options) {
  std::vector<SavedRecord> parts;
  parts.reserve(options.files.size());
  for (const std::string& file : options.files) {
    parts.push_back({file, parse_record(read_file(expand_home(file), kMaxJsonBytes), file)});
  }
  Record record = merge(std::move(parts));
  choose_baselines(record.executables, options.baseline);
  if (!options.versus.empty()) choose_versus(record.benchmarks, options.versus);
  if (options.fail_if_slower) {
    if (std::ranges::none_of(record.executables, &Executable::gated))
      throw InputError(
          "--fail-if-slower has nothing to compare; give a second record, or --baseline");
    record.fail_if_slower = options.fail_if_slower;
  }
  const Analysis analysis(record);
  options.outputs.write(analysis);
  return options.fail_if_slower ? exit_status(analysis.gate) : 0;
}

}  // namespace

Subcommand report_command() {
  auto options = std::make_shared<ReportOptions>();
  std::vector<Option> all = options->outputs.options();
  all.insert(all.begin(),
             {{.names = "RUN.json",
               .value = "FILE",
               .help = "Records saved by 'run -o'; several are merged",
               .set = append(options->files),
               .repeatable = true,
               .required = true},
              baseline_option(options->baseline),
              versus_option(options->versus),
              gate_option(options->fail_if_slower,
                          "Exit 1 if a cell is surely this much slower than its baseline")});
  return {"report",
          "Render saved runs",
          std::move(all),
          {{"supercall report run.json --format markdown", "a saved run, for a pull request"},
           {"supercall report part1.json part2.json -o whole.json", "merge the parts of a matrix"},
           {"supercall report run.json --baseline yjit", "compare with another executable"},
           {"supercall report before.json after.json --fail-if-slower 5%",
            "hold the second against the first"}},
          [options] { return report(*options); }};
}

}  // namespace supercall
