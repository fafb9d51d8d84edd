#include <memory>

#include "drivers/cli/commands.hpp"
#include "drivers/cli/outputs.hpp"
#include "drivers/process/files.hpp"
#include "results/model/json.hpp"
#include "results/model/record_file.hpp"
#include "results/run/merge.hpp"

namespace supercall {
namespace {

struct ReportOptions {
  std::vector<std::string> files;
  std::string baseline;
  RunOutputs outputs;
};

int report(const ReportOptions& options) {
  std::vector<Record> records;
  records.reserve(options.files.size());
  for (const std::string& file : options.files) {
    records.push_back(parse_record(read_file(expand_home(file), kMaxJsonBytes), file));
  }
  Record record = merge(std::move(records));
  if (!options.baseline.empty()) set_baseline(record.executables, options.baseline);
  options.outputs.write(Analysis(record));
  return 0;
}

}  // namespace

Subcommand report_command() {
  auto options = std::make_shared<ReportOptions>();
  std::vector<Option> all = options->outputs.options();
  all.insert(all.begin(), {{.names = "RUN.json",
                            .value = "FILE",
                            .help = "Records saved by 'run -o'; several are merged",
                            .set = append(options->files),
                            .repeatable = true,
                            .required = true},
                           {"--baseline", "NAME", "Compare everything with this executable",
                            store(options->baseline)}});
  return {"report",
          "Render saved runs",
          std::move(all),
          {{"supercall report run.json --format markdown", "a saved run, for a pull request"},
           {"supercall report part1.json part2.json -o whole.json", "merge the parts of a matrix"},
           {"supercall report run.json --baseline yjit", "compare with another executable"}},
          [options] { return report(*options); }};
}

}  // namespace supercall
