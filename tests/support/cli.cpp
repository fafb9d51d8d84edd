#include "tests/support/cli.hpp"

#include <algorithm>
#include <filesystem>
#include <stdexcept>

#include "drivers/process/files.hpp"
#include "results/model/json.hpp"
#include "results/text/text.hpp"

namespace supercall::testing {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> csv_fields(std::string_view line) {
  std::vector<std::string> fields(1);
  bool quoted = false;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (line[at] == '"' && quoted && line.substr(at).starts_with("\"\"")) {
      fields.back() += line[at++];
    } else if (line[at] == '"') {
      quoted = !quoted;
    } else if (line[at] == ',' && !quoted) {
      fields.emplace_back();
    } else {
      fields.back() += line[at];
    }
  }
  return fields;
}

}  // namespace

std::vector<CsvRow> Result::csv() const {
  const std::vector<std::string_view> lines = split(trim(out), '\n');
  const std::vector<std::string> headings = csv_fields(lines.front());
  std::vector<CsvRow> rows;
  for (std::size_t line = 1; line < lines.size(); ++line) {
    const std::vector<std::string> fields = csv_fields(lines[line]);
    if (fields.size() != headings.size()) throw std::runtime_error("ragged CSV:\n" + out + err);
    CsvRow& row = rows.emplace_back();
    for (std::size_t at = 0; at < fields.size(); ++at) row[headings[at]] = fields[at];
  }
  return rows;
}

CsvRow Result::cell(const std::string& executable, const std::string& depth_or_job) const {
  for (CsvRow& row : csv()) {
    const std::string& place = row[row["depth"].empty() ? "benchmark" : "depth"];
    if (row["executable"] == executable && place == depth_or_job) return row;
  }
  throw std::runtime_error("no cell " + executable + ' ' + depth_or_job + " in:\n" + out + err);
}

Command supercall_command(const Arguments& arguments, const Environment& environment) {
  Command command{{SUPERCALL_PROGRAM}, environment};
  command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
  return command;
}

Result run_command(const Command& command, std::string_view input) {
  const Captured captured = capture(command, std::chrono::minutes(4), input);
  const auto [status, signal] = captured.ending;
  return {signal != 0 ? 128 + signal : status, captured.output, captured.errors};
}

Result cli(const Arguments& arguments, const Environment& environment) {
  return run_command(supercall_command(arguments, environment));
}

Result quick_run(Arguments arguments, const Environment& environment) {
  arguments.insert(arguments.begin(), {"run", "--precision", "50%", "--format", "csv"});
  return cli(arguments, environment);
}

double number(const CsvRow& row, const std::string& heading) {
  const std::optional<double> value = parse_number<double>(row.at(heading));
  if (!value) throw std::runtime_error(heading + " is not a number: '" + row.at(heading) + "'");
  return *value;
}

std::string Scratch::write(const std::string& name, std::string_view text) const {
  fs::create_directories(fs::path(path(name)).parent_path());
  write_file(path(name), text);
  return path(name);
}

std::string Scratch::script(const std::string& name, std::string_view shell_code) const {
  fs::permissions(write(name, "#!/bin/sh\n" + std::string(shell_code) + '\n'),
                  fs::perms::owner_all);
  return path(name);
}

std::string Scratch::read(const std::string& name) const {
  return read_file(path(name), kMaxJsonBytes);
}

std::vector<std::string> Scratch::list() const {
  std::vector<std::string> names;
  for (const auto& entry : fs::directory_iterator(folder()))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

}  // namespace supercall::testing
