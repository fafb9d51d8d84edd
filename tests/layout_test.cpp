#include <algorithm>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>

#include "tests/support/catch.hpp"

namespace supercall::testing {
namespace {

namespace fs = std::filesystem;

TEST_CASE("no folder of the source includes itself by way of others") {
  std::map<std::string, std::set<std::string>> uses;
  for (const char* room : {"results", "drivers"}) {
    for (const fs::path file :
         fs::recursive_directory_iterator(fs::path(SUPERCALL_SOURCE) / room)) {
      if (file.extension() != ".cpp" && file.extension() != ".hpp") continue;
      const std::string folder = file.parent_path().lexically_relative(SUPERCALL_SOURCE);
      std::ifstream text(file);
      for (std::string line; std::getline(text, line);) {
        if (line.starts_with("#include \""))
          uses[folder].insert(fs::path(line.substr(line.find('"') + 1)).parent_path());
      }
      uses[folder].erase(folder);
    }
  }
  REQUIRE(uses.at("results/run").contains("results/table"));
  // What uses nothing that is left can go, and only a circle remains.
  for (std::size_t gone = 1; gone > 0;) {
    const auto left = uses;
    gone = std::erase_if(uses, [&](const auto& it) {
      return std::ranges::none_of(it.second,
                                  [&](const std::string& other) { return left.contains(other); });
    });
  }
  for (const auto& [folder, others] : uses) FAIL_CHECK(folder << " is in a circle, or uses one");
}

}  // namespace
}  // namespace supercall::testing
