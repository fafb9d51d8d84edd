#pragma once

#include <optional>
#include <string>
#include <vector>

#include "drivers/process/child.hpp"
#include "drivers/runtime/container.hpp"
#include "drivers/worker/pipe_worker.hpp"

namespace supercall {

// How to start one interpreter.
struct Launch {
  // The user's command; in an image, only Ruby's flags.
  std::vector<std::string> command;
  std::optional<Image> image;
  // What we add.
  std::vector<std::string> flags;
  // Whether our environment reaches it, as it does not in an image or over ssh.
  bool local = true;
  // Changes that its own environment needs, where ours does not reach. It restarts with them.
  Environment remote_changes;

  // `COMMAND FLAGS ARGUMENTS`, with the JIT settings taken out of our environment.
  [[nodiscard]] Command with(const std::vector<std::string>& arguments) const;
  [[nodiscard]] Connection connection() const;
};

// Set for every Ruby that we start, to see whether our environment reaches it.
constexpr const char* kMarkerVariable = "SUPERCALL";

}  // namespace supercall
