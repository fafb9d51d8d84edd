#pragma once

#include "drivers/cli/definition.hpp"

// One file each.
namespace supercall {

Subcommand run_command();
Subcommand report_command();
Subcommand shapes_command();
Subcommand generate_command();

}  // namespace supercall
