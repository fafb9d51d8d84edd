#pragma once

#include <string>
#include <utility>
#include <vector>

#include "drivers/cli/definition.hpp"
#include "results/run/formats.hpp"

namespace supercall {

// --format and -o, for `run` and `report`.
class RunOutputs {
 public:
  // They refer to this object. A file that cannot be written is refused as it is parsed.
  std::vector<Option> options();

  [[nodiscard]] bool need_identity() const;

  // Writes all that can be written, and the causes of failed cells to stderr. Then throws the
  // first error, if there was one.
  void write(const Analysis& analysis) const;

 private:
  void add_file(const std::string& path);

  const Format* format_ = run_formats().data();
  std::vector<std::pair<std::string, const Format*>> files_;
};

// --format, for the commands that make a document for people and one long table for programs.
class TableOutput {
 public:
  // It refers to this object.
  Option option();

  // Whether write() wants the long table, and not the document.
  [[nodiscard]] bool long_form() const { return format_ == "csv" || format_ == "json"; }
  void write(const Document& document) const;
  void write(const Table& long_table) const;

 private:
  std::string format_ = "table";
};

}  // namespace supercall
