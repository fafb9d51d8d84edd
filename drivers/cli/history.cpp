#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <memory>

#include "drivers/cli/commands.hpp"
#include "drivers/cli/console.hpp"
#include "drivers/cli/outputs.hpp"
#include "drivers/cli/record_folder.hpp"
#include "drivers/process/errors.hpp"
#include "drivers/process/files.hpp"
#include "results/history/history_tables.hpp"
#include "results/history/history_text.hpp"

namespace supercall {
namespace {

std::string markdown(const History& history) { return render_markdown(history_document(history)); }

std::string csv(const History& history) {
  std::string text;
  for (const Timeline& timeline : history.timelines)
    text += render_csv(history_rows(history, timeline), text.empty());
  return text;
}

using Renderer = std::string (*)(const History&);
constexpr std::array<std::pair<const char*, Renderer>, 4> kFiles{
    {{".html", render_html}, {".svg", render_svg}, {".md", markdown}, {".csv", csv}}};

struct HistoryOptions {
  std::vector<std::string> paths;
  std::string baseline;
  std::optional<double> fail_if_slower;
  TableOutput output;
  std::vector<std::pair<std::string, Renderer>> files;
};

int history(const HistoryOptions& options) {
  NightsRead read = read_nights(options.paths, options.baseline);
  History history(std::move(read.nights), options.fail_if_slower);
  history.skipped = std::move(read.skipped);
  // It may be tonight's, and then the gate would be judging last night's again.
  if (options.fail_if_slower && read.last_damaged > history.nights.back().file &&
      history.gate != Gate::slower) {
    throw MeasureError(fmt::format(
        "the gate has no answer: {} is damaged, and may be the newest record", read.last_damaged));
  }
  for (const auto& [path, render] : options.files) write_file(path, render(history));
  if (options.output.long_form()) {
    std::ranges::for_each(history_notes(history), complain);
    if (options.fail_if_slower) complain(gate_answer(history));
    options.output.write(history.timelines.size(), [&](std::size_t at) {
      return history_rows(history, history.timelines[at]);
    });
  } else {
    options.output.write(history_document(history, options.output.terminal()));
  }
  return options.fail_if_slower ? exit_status(history.gate) : 0;
}

}  // namespace

Subcommand history_command() {
  auto options = std::make_shared<HistoryOptions>();
  HistoryOptions& it = *options;
  std::vector<std::string> endings;
  endings.reserve(kFiles.size());
  for (const auto& file : kFiles) endings.emplace_back(file.first);
  return {"history",
          "Show saved runs over time, and the nights on which a cell changed",
          {{.names = "RECORD_OR_FOLDER",
            .value = "FILE",
            .help = "Records saved by 'run -o', or folders of them",
            .set = append(it.paths),
            .repeatable = true,
            .required = true},
           baseline_option(it.baseline),
           gate_option(it.fail_if_slower,
                       "Exit 1 if the newest record shows that a cell got this much slower"),
           it.output.option(),
           output_option(endings,
                         [&it](const std::string& path, std::size_t at) {
                           it.files.emplace_back(path, kFiles.at(at).second);
                         })},
          {{"supercall history nightly -o history.html", "when did trunk change, and by how much?"},
           {"supercall history nightly --fail-if-slower 3%", "fail tonight's job on a regression"}},
          [options] { return history(*options); }};
}

}  // namespace supercall
