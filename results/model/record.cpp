#include "results/model/record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "results/model/input_error.hpp"

namespace supercall {

const Executable* gate_baseline(const std::vector<Executable>& executables,
                                const Executable& subject) {
  const auto baseline = std::ranges::find(executables, subject.baseline, &Executable::name);
  if (baseline == executables.end()) return nullptr;
  if (baseline->build == subject.build ||
      std::ranges::count(executables, subject.build, &Executable::build) == 1) {
    return &*baseline;
  }
  const auto same_mode = std::ranges::find_if(executables, [&](const Executable& it) {
    return it.build == baseline->build && it.mode == subject.mode;
  });
  return same_mode == executables.end() ? nullptr : &*same_mode;
}

void set_baseline(std::vector<Executable>& executables, const std::string& name) {
  const auto found = std::ranges::find(executables, name, &Executable::name);
  if (found == executables.end()) {
    std::vector<std::string> names(executables.size());
    std::ranges::transform(executables, names.begin(), &Executable::name);
    throw InputError(fmt::format("--baseline: no executable is named '{}'; there are {}", name,
                                 fmt::join(names, ", ")));
  }
  const Executable& baseline = *found;
  const bool one_build = std::ranges::all_of(executables, [&](const Executable& it) {
    return it.build == baseline.build || it.mode == kNative;
  });
  for (Executable& executable : executables) {
    executable.baseline = executable.name == name ? "" : name;
    executable.gated = (one_build || executable.build != baseline.build) &&
                       executable.mode != kNative &&
                       gate_baseline(executables, executable) != nullptr;
  }
}

void add_note(std::vector<std::string>& notes, const std::string& note) {
  if (std::ranges::find(notes, note) == notes.end()) notes.push_back(note);
}

}  // namespace supercall
