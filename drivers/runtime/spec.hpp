#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

// What users type to name a Ruby. All of these throw InputError for what they cannot read.
namespace supercall {

constexpr std::string_view kCodeHint =
    "-e names a Ruby to run; to measure a piece of Ruby code, use 'supercall run --code'";

// 'NAME::COMMAND', with NAME:: optional.
struct Spec {
  std::string name;
  // The program and its arguments, or "docker://IMAGE" and Ruby's flags.
  std::vector<std::string> command;
};

// Splits as a POSIX shell does, with quotes and backslashes, and expands only a leading "~".
std::vector<std::string> shell_split(std::string_view text);

Spec parse_spec(std::string_view text);

// Several, with ';' between them.
std::vector<Spec> parse_specs(std::string_view text);

enum class VersionManager : std::uint8_t { rbenv, chruby };

// The same, with a version's name in place of a program: '3.4.1 --yjit', or 'trunk,--jit'. Throws
// MeasureError for a version that is not installed.
std::vector<Spec> parse_version_specs(std::string_view text, VersionManager manager);

// The Rubies that rbenv and chruby have, by their programs' paths.
std::vector<std::string> managed_rubies();

}  // namespace supercall
