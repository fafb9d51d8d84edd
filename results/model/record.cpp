#include "results/model/record.hpp"

#include <algorithm>

namespace supercall {

std::string place_name(const std::string& benchmark, std::optional<int> depth) {
  return depth ? benchmark + " at depth " + std::to_string(*depth) : benchmark;
}

void add_note(std::vector<std::string>& notes, const std::string& note) {
  if (std::ranges::find(notes, note) == notes.end()) notes.push_back(note);
}

}  // namespace supercall
