#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/process/capture.hpp"
#include "drivers/process/janitor.hpp"

// The built program, run as users run it.
namespace supercall::testing {

using Arguments = std::vector<std::string>;
// By heading.
using CsvRow = std::map<std::string, std::string>;

struct Result {
  // As a shell reports it.
  int status = 0;
  std::string out;
  std::string err;

  [[nodiscard]] std::vector<CsvRow> csv() const;
  // The one row of `run --format csv` for that cell. Throws if there is none.
  [[nodiscard]] CsvRow cell(const std::string& executable, const std::string& depth_or_job) const;
};

Command supercall_command(const Arguments& arguments, const Environment& environment = {});
Result run_command(const Command& command, std::string_view input = {});
Result cli(const Arguments& arguments, const Environment& environment = {});

// `run` with a loose precision, so that it stops at the fewest processes, printing CSV.
Result quick_run(Arguments arguments, const Environment& environment = {});

double number(const CsvRow& row, const std::string& heading);

// A folder that goes away with the test.
class Scratch {
 public:
  [[nodiscard]] const std::string& folder() const { return folder_.path(); }
  [[nodiscard]] std::string path(const std::string& name) const { return folder() + '/' + name; }
  // These return the file's path, and make the folders above it.
  std::string write(const std::string& name, std::string_view text) const;
  std::string script(const std::string& name, std::string_view shell_code) const;
  [[nodiscard]] std::string read(const std::string& name) const;
  // The names in it, sorted.
  [[nodiscard]] std::vector<std::string> list() const;

 private:
  Temporary folder_ = Temporary::folder();
};

}  // namespace supercall::testing
