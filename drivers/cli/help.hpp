#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "drivers/cli/definition.hpp"

// The command line in words: --help, and the pieces that the manual page and completions share.
namespace supercall {

std::string help_text(const std::vector<Subcommand>& subcommands, std::size_t width);
std::string help_text(const Subcommand& subcommand, std::size_t width);

std::string bash_completion(const std::vector<Subcommand>& subcommands);
std::string zsh_completion(const std::vector<Subcommand>& subcommands);

// Without the hidden ones.
std::vector<Subcommand> listed(std::vector<Subcommand> subcommands);

inline bool is_positional(const Option& option) { return !option.names.starts_with('-'); }

// "supercall run [OPTIONS] [MAX] [STEP]".
std::string synopsis(const Subcommand& subcommand);

// "-o, --output FILE".
std::string option_label(const Option& option);

// Its help, with its choices and whether it may be repeated.
std::string option_text(const Option& option);

// The text of a file in drivers/cli/manual.
std::string_view embedded_manual(std::string_view name);

}  // namespace supercall
