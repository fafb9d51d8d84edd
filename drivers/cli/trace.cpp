#include "drivers/cli/commands.hpp"
#include "results/model/input_error.hpp"

namespace supercall {

Subcommand trace_command() {
  return {.name = "trace", .run = []() -> int { throw InputError("not written yet"); }};
}

}  // namespace supercall
