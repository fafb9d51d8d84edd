#include "drivers/cli/commands.hpp"
#include "results/model/input_error.hpp"

namespace supercall {

Subcommand doctor_command() {
  return {.name = "doctor", .run = []() -> int { throw InputError("not written yet"); }};
}

}  // namespace supercall
