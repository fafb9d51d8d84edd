#pragma once

#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "drivers/cli/definition.hpp"
#include "results/run/formats.hpp"

namespace supercall {

// -o, for files that end in one of `extensions`. `add` gets each path with the place of its ending.
// A file that cannot be written is refused as it is parsed.
Option output_option(std::vector<std::string> extensions,
                     std::function<void(const std::string& path, std::size_t ending)> add);

// --fail-if-slower.
Option gate_option(std::optional<double>& limit, std::string help);

// --baseline.
Option baseline_option(std::string& name);

// What a gate's answer makes the exit status. One that compared nothing has not passed.
int exit_status(Gate gate);

// --format, --tables and -o, for `run` and `report`.
class RunOutputs {
 public:
  // They refer to this object.
  std::vector<Option> options();

  [[nodiscard]] bool need_identity() const;

  // Writes all that can be written, and to stderr the causes of failed cells and what shuts the
  // gate. Then throws the first error, if there was one.
  void write(const Analysis& analysis) const;

 private:
  const Format* format_ = run_formats().data();
  bool all_tables_ = false;
  std::vector<std::pair<std::string, const Format*>> files_;
};

// --format, for the commands that make a document for people and one long table for programs.
class TableOutput {
 public:
  // It refers to this object.
  Option option();

  // Whether write() wants the long table, and not the document.
  [[nodiscard]] bool long_form() const { return format_ == "csv" || format_ == "json"; }
  // What the document will be fitted to.
  [[nodiscard]] Terminal terminal() const;
  void write(const Document& document) const;
  void write(const Table& long_table) const;
  // The same for a table that is too large to hold: `part(at)` gives each of its parts in turn.
  void write(std::size_t parts, const std::function<Table(std::size_t)>& part) const;

 private:
  std::string format_ = "table";
};

}  // namespace supercall
