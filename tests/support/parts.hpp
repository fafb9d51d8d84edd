#pragma once

#include <string>

// The real parts that scripts/test installs. Each path is empty if the part is missing.
namespace supercall::testing {

// A file under .deps.
std::string installed_part(const std::string& relative_path);

// "2.5", "2.6", "3.2", "3.3", "3.4" and "4.0" are conda-forge's; "3.1" is Debian's, with MJIT.
std::string ruby_path(const std::string& version);

}  // namespace supercall::testing

// Declares `name` as the path of that Ruby, or skips the test.
#define NEEDS_RUBY(name, version)                                  \
  const std::string name = supercall::testing::ruby_path(version); \
  NEEDS(!(name).empty(), std::string("Ruby ") + (version))
