#include "drivers/cli/outputs.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/predicate.hpp>
#include <exception>
#include <filesystem>

#include "drivers/cli/console.hpp"
#include "drivers/process/files.hpp"
#include "results/model/input_error.hpp"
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

std::vector<Option> RunOutputs::options() {
  return {{.names = "--format",
           .value = "FORMAT",
           .help = "What goes to stdout (default: table)",
           .set =
               [this](const std::string& name) {
                 format_ = &*std::ranges::find(run_formats(), name, &Format::name);
               },
           .choices = all_of(&Format::name)},
          {.names = "-o,--output",
           .value = "FILE",
           .help = fmt::format("Also write FILE ({})", fmt::join(all_of(&Format::extension), " ")),
           .set = [this](const std::string& path) { add_file(expand_home(path)); },
           .repeatable = true}};
}

void RunOutputs::add_file(const std::string& path) {
  const auto format = std::ranges::find_if(run_formats(), [&](const Format& it) {
    return !it.extension.empty() && boost::iends_with(path, it.extension);
  });
  if (format == run_formats().end()) {
    throw InputError(fmt::format("'{}' must end in one of {}", path,
                                 fmt::join(all_of(&Format::extension), " ")));
  }
  check_writable(path);
  files_.emplace_back(path, &*format);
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
  attempt([&] { print(format_->render(analysis, stdout_terminal())); });
  if (format_->name != "table" && format_->name != "markdown")
    std::ranges::for_each(warnings(analysis), complain);
  for (const std::string& failure : failures(analysis)) complain(failure);
  if (!errors.empty()) std::rethrow_exception(errors.front());
}

Option TableOutput::option() {
  return {.names = "--format",
          .value = "FORMAT",
          .help = "What goes to stdout (default: table)",
          .set = store(format_),
          .choices = {"table", "markdown", "csv", "json"}};
}

void TableOutput::write(const Document& document) const {
  print(format_ == "markdown" ? render_markdown(document)
                              : render_terminal(document, stdout_terminal()));
}

void TableOutput::write(const Table& long_table) const {
  print(format_ == "json" ? render_json(long_table) : render_csv(long_table));
}

}  // namespace supercall
