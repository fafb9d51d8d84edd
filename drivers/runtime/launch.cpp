#include "drivers/runtime/launch.hpp"

#include <cstdlib>

#include "drivers/runtime/jit.hpp"

namespace supercall {

Command Launch::with(const std::vector<std::string>& arguments) const {
  std::vector<std::string> all = command;
  all.insert(all.end(), flags.begin(), flags.end());
  all.insert(all.end(), arguments.begin(), arguments.end());
  if (image) return container_command(*image, all);
  const char* rubyopt = std::getenv("RUBYOPT");
  Command direct{std::move(all), without_jit_settings(rubyopt != nullptr ? rubyopt : "")};
  direct.environment[kMarkerVariable] = "1";
  return direct;
}

Connection Launch::connection() const {
  Connection connection{.local = local, .out_of_reach = !local && !image};
  Launch first = *this;
  if (!remote_changes.empty()) {
    // A JIT's flag can clash with the JIT that the environment switches on.
    connection.changes = {remote_changes, flags};
    first.flags.clear();
  }
  connection.command = [first] { return first.with({"-"}); };
  return connection;
}

}  // namespace supercall
