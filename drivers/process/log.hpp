#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace supercall {

// Where things are said on the way. The work itself never prints.
struct Log {
  // For everyone: a wait that is coming, a pull's progress.
  std::function<void(const std::string& line)> announce = [](const std::string&) {};
  // For -v: commands, and workers' own output. Empty without it.
  std::function<void(const std::string& label, std::string_view line)> detail;
};

}  // namespace supercall
