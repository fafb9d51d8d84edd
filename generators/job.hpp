#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace supercall {

// One of benchmark-driver's contexts: a column for which each process runs `prelude` first.
struct Context {
  std::string name;
  std::string prelude;
  // What __FILE__ is in it.
  std::string file;
};

// What a job's `script` is.
enum class Form : std::uint8_t {
  // The code of one call.
  snippet,
  // A Ruby file, all of which is one call.
  program,
  // A Ruby file that may hand its benchmarks to benchmark-ips or ruby-bench. Only running it shows
  // which; each of them is then a job of one of the forms below.
  suite,
  // Such a file, of which one report is measured: a string of code, a block that is one call, or a
  // block that is told how many calls to make.
  string_report,
  block_report,
  counted_report,
};

// One of a user's own benchmarks.
struct Job {
  std::string name;
  // The file's, then the job's own.
  std::vector<std::string> preludes;
  std::string script;
  std::string teardown;
  std::string needs_ruby;
  // What __FILE__ is in the job's code.
  std::string file;
  Form form = Form::snippet;
  // The calls that its author makes in a process; 0 if that is not said.
  std::int64_t loop_count = 0;
  std::vector<Context> contexts;
  // A report's label, and how many before it in its file have the same.
  std::string label;
  int namesakes = 0;

  // Two contexts are the same if their names and preludes are.
  [[nodiscard]] bool has(const Context& context) const;
};

}  // namespace supercall
