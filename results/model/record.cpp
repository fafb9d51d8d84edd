#include "results/model/record.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "results/model/input_error.hpp"

namespace supercall {

void set_baseline(std::vector<Executable>& executables, const std::string& name) {
  const auto found = std::ranges::find(executables, name, &Executable::name);
  if (found == executables.end()) {
    std::vector<std::string> names(executables.size());
    std::ranges::transform(executables, names.begin(), &Executable::name);
    throw InputError(fmt::format("--baseline: no executable is named '{}'; there are {}", name,
                                 fmt::join(names, ", ")));
  }
  const Executable& baseline = *found;
  const auto count = [&](auto test) { return std::ranges::count_if(executables, test); };
  const bool one_build = count([&](const Executable& it) {
                           return it.build != baseline.build && it.mode != kNative;
                         }) == 0;
  for (Executable& executable : executables) {
    // Of another build with several modes, only the baseline's mode counts for the gate.
    const bool alone =
        count([&](const Executable& it) { return it.build == executable.build; }) == 1;
    const bool counts = one_build || (executable.build != baseline.build &&
                                      (alone || executable.mode == baseline.mode));
    executable.baseline = executable.name == name ? "" : name;
    executable.gated = counts && executable.name != name && executable.mode != kNative;
  }
}

void add_note(std::vector<std::string>& notes, const std::string& note) {
  if (std::ranges::find(notes, note) == notes.end()) notes.push_back(note);
}

}  // namespace supercall
