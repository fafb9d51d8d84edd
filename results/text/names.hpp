#pragma once

#include <map>
#include <string>

namespace supercall {

// Tells things of one name apart: "ruby", "ruby#2", "ruby#3".
class UniqueNames {
 public:
  std::string claim(const std::string& name) {
    std::string unique = name;
    while (!uses_.emplace(unique, 1).second) unique = name + '#' + std::to_string(++uses_[name]);
    return unique;
  }

 private:
  std::map<std::string, int> uses_;
};

}  // namespace supercall
