#include "drivers/cli/commands.hpp"
#include "results/model/input_error.hpp"

namespace supercall {

Subcommand manual_command(const std::vector<Subcommand>& /*subcommands*/) {
  return {.name = "manual", .run = []() -> int { throw InputError("not written yet"); }};
}

}  // namespace supercall
