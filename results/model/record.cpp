#include "results/model/record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "results/model/input_error.hpp"

namespace supercall {

void set_baseline(std::vector<Executable>& executables, const std::string& name) {
  std::vector<std::string> names;
  for (Executable& executable : executables) {
    names.push_back(executable.name);
    executable.baseline = executable.name == name ? "" : name;
    executable.gated = executable.name != name && executable.mode != kNative;
  }
  if (std::ranges::find(names, name) == names.end()) {
    throw InputError(fmt::format("--baseline: no executable is named '{}'; there are {}", name,
                                 fmt::join(names, ", ")));
  }
}

void add_note(std::vector<std::string>& notes, const std::string& note) {
  if (std::ranges::find(notes, note) == notes.end()) notes.push_back(note);
}

}  // namespace supercall
