#include "drivers/cli/outputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <exception>
#include <filesystem>

#include "drivers/cli/console.hpp"
#include "drivers/cli/values.hpp"
#include "drivers/process/files.hpp"
#include "results/model/input_error.hpp"
#include "results/run/gate_notes.hpp"
#include "results/run/run_notes.hpp"

namespace supercall {
namespace {

std::vector<std::string> all_of(std::string_view Format::* member) {
  std::vector<std::string> values;
  for (const Format& format : run_formats()) {
    if (!(format.*member).empty()) values.emplace_back(format.*member);
  }
  return values;
}

}  // namespace

Option output_option(std::vector<std::string> extensions,
                     std::function<void(const std::string& path, std::size_t ending)> add) {
  const std::string endings = fmt::format("{}", fmt::join(extensions, " "));
  return {.names = "-o,--output",
          .value = "FILE",
          .help = fmt::format("Also write FILE ({})", endings),
          .set =
              [endings, extensions = std::move(extensions),
               add = std::move(add)](const std::string& typed) {
                const std::string path = expand_home(typed);
                const auto ending = std::ranges::find_if(
                    extensions, [&](const std::string& it) { return boost::iends_with(path, it); });
                if (ending == extensions.end())
                  throw InputError(fmt::format("'{}' must end in one of {}", path, endings));
                check_writable(path);
                add(path, static_cast<std::size_t>(ending - extensions.begin()));
              },
          .repeatable = true};
}

Option gate_option(std::optional<double>& limit, std::string help) {
  return {"--fail-if-slower", "PERCENT", std::move(help),
          [&limit](const std::string& text) { limit = parse_percent(text, 0, 10); }};
}

Option baseline_option(std::string& name) {
  return {"--baseline", "NAME",
          "Compare everything with this executable, or mode by mode with this build", store(name)};
}

int exit_status(Gate gate) {
  if (gate == Gate::clear) return 0;
  return gate == Gate::slower ? kExitSlower : kExitUnmeasured;
}

std::vector<Option> RunOutputs::options() {
  return {
      {.names = "--format",
       .value = "FORMAT",
       .help = "What goes to stdout (default: table)",
       .set =
           [this](const std::string& name) {
             format_ = &*std::ranges::find(run_formats(), name, &Format::name);
           },
       .choices = all_of(&Format::name)},
      {"--tables", "", "With many shapes, show each one's tables and not only their summary",
       enable(all_tables_)},
      output_option(all_of(&Format::extension), [this](const std::string& path, std::size_t at) {
        const std::string ending = all_of(&Format::extension)[at];
        files_.emplace_back(path, &*std::ranges::find(run_formats(), ending, &Format::extension));
      })};
}

bool RunOutputs::need_identity() const {
  return format_->needs_identity ||
         std::ranges::any_of(files_, [](const auto& file) { return file.second->needs_identity; });
}

void RunOutputs::write(const Analysis& analysis) const {
  std::vector<std::exception_ptr> errors;
  const auto attempt = [&](auto step) {
    try {
      step();
    } catch (const std::exception&) {
      errors.push_back(std::current_exception());
    }
  };
  const bool measured =
      std::ranges::any_of(analysis.record->benchmarks, [](const Benchmark& benchmark) {
        return std::ranges::any_of(benchmark.cells,
                                   [](const Cell& cell) { return !cell.samples.empty(); });
      });
  for (const auto& file : files_) {
    if (std::error_code none; !measured && std::filesystem::is_regular_file(file.first, none)) {
      complain(fmt::format("nothing was measured, so {} is left as it was", file.first));
      continue;
    }
    attempt([&] { write_file(file.first, file.second->render(analysis, {})); });
  }
  // These go first, so that a terminal ends with the conclusion.
  if (format_->name != "table" && format_->name != "markdown") {
    std::ranges::for_each(warnings(analysis), complain);
    if (analysis.record->fail_if_slower && analysis.gate <= Gate::clear)
      complain(gate_answer(analysis));
  }
  std::ranges::for_each(failures(analysis), complain);
  std::ranges::for_each(gate_cells(analysis), complain);
  attempt([&] { print(format_->render(analysis, {stdout_terminal(), all_tables_})); });
  if (!errors.empty()) std::rethrow_exception(errors.front());
}

Option TableOutput::option() {
  return {.names = "--format",
          .value = "FORMAT",
          .help = "What goes to stdout (default: table)",
          .set = store(format_),
          .choices = {"table", "markdown", "csv", "json"}};
}

Terminal TableOutput::terminal() const {
  return format_ == "table" ? stdout_terminal() : Terminal{};
}

void TableOutput::write(const Document& document) const {
  print(format_ == "markdown" ? render_markdown(document)
                              : render_terminal(document, stdout_terminal()));
}

void TableOutput::write(const Table& long_table) const {
  print(format_ == "json" ? render_json(long_table) : render_csv(long_table));
}

void TableOutput::write(std::size_t parts, const std::function<Table(std::size_t)>& part) const {
  render_in_parts(format_ == "json", parts, part, print);
}

}  // namespace supercall
