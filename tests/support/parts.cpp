#include "tests/support/parts.hpp"

#include <filesystem>

namespace supercall::testing {

std::string installed_part(const std::string& relative_path) {
  const std::string path = SUPERCALL_SOURCE "/.deps/" + relative_path;
  return std::filesystem::exists(path) ? path : "";
}

std::string ruby_path(const std::string& version) {
  if (version != "3.1") return installed_part("ruby-" + version + "/bin/ruby");
  return std::filesystem::exists("/usr/include/ruby-3.1.0") ? "/usr/bin/ruby3.1" : "";
}

}  // namespace supercall::testing
