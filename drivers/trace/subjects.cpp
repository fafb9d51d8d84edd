#include "drivers/trace/subjects.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "drivers/process/files.hpp"
#include "drivers/runtime/spec.hpp"
#include "generators/trace_programs.hpp"
#include "results/model/input_error.hpp"
#include "results/text/text.hpp"

namespace supercall {

Subject chain_subject(const Shape& shape, int depth) {
  if (depth > kMaxTraceDepth) {
    throw InputError(fmt::format("--depth: trace takes {} at most", kMaxTraceDepth));
  }
  return {
      .name = fmt::format("{} at depth {}", shape.name, depth), .shape = &shape, .depth = depth};
}

Subject test_subject(const std::string& arguments) {
  Subject subject{arguments, shell_split(arguments)};
  if (subject.arguments.empty()) throw InputError("it is empty; give a file, or -e and code");
  return subject;
}

std::vector<Subject> listed_subjects(const std::string& file) {
  constexpr std::size_t kMaxListBytes = std::size_t{1} << 20;
  std::string text = read_file(expand_home(file), kMaxListBytes);
  if (text.find('\0') != std::string::npos || valid_utf8(text) != text) {
    throw InputError(fmt::format("{} is not UTF-8 text; save it as that", file));
  }
  std::ranges::replace(text, '\r', '\n');
  std::vector<Subject> subjects;
  for (const std::string_view line : split(text, '\n')) {
    if (const std::string_view name = trim(line); !name.empty()) {
      subjects.push_back({std::string(name), {"-e", javascript_test_choice(name), "cli.js"}});
    }
  }
  if (subjects.empty()) throw InputError(fmt::format("{} names no test", file));
  return subjects;
}

}  // namespace supercall
