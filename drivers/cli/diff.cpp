#include "drivers/cli/commands.hpp"
#include "results/model/input_error.hpp"

namespace supercall {

Subcommand diff_command() {
  return {.name = "diff", .run = []() -> int { throw InputError("not written yet"); }};
}

}  // namespace supercall
