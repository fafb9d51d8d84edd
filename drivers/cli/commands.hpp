#pragma once

#include "drivers/cli/definition.hpp"

// One file each.
namespace supercall {

Subcommand run_command();
Subcommand report_command();
Subcommand history_command();
Subcommand shapes_command();
Subcommand generate_command();
Subcommand diff_command();
Subcommand trace_command();
Subcommand profile_command();
Subcommand doctor_command();
// Hidden: prints the manual page or a shell's completion for `subcommands`, which must outlive it.
Subcommand manual_command(const std::vector<Subcommand>& subcommands);

}  // namespace supercall
