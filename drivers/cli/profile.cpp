#include "drivers/cli/commands.hpp"
#include "results/model/input_error.hpp"

namespace supercall {

Subcommand profile_command() {
  return {.name = "profile", .run = []() -> int { throw InputError("not written yet"); }};
}

}  // namespace supercall
