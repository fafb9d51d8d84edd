#pragma once

#include <functional>
#include <string>
#include <vector>

// The command line as plain values. The parser, the manual page and the completions all read these.
namespace supercall {

struct Option {
  // "--seed", "-o,--output", or without a dash a positional argument's name.
  std::string names;
  // What its value is called, such as "N" or "FILE"; empty for a flag.
  std::string value;
  std::string help;
  // Gets each value (a flag gets ""). It may throw InputError; the option's name is put in front.
  std::function<void(const std::string&)> set;
  // The only values allowed, if there are any.
  std::vector<std::string> choices;
  // Values to offer in a shell, where others are allowed too.
  std::vector<std::string> suggestions;
  // Whether the catalogue's names are among those. Reading it would slow every command's start.
  bool suggests_shapes = false;
  bool repeatable = false;
  bool required = false;
};

struct Example {
  std::string command;
  std::string purpose;
};

struct Subcommand {
  std::string name;
  // Empty hides it.
  std::string summary;
  std::vector<Option> options;
  std::vector<Example> examples;
  // Returns the exit status.
  std::function<int()> run;
};

constexpr int kExitSlower = 1;
constexpr int kExitUsage = 2;
constexpr int kExitUnmeasured = 125;
constexpr int kExitSignal = 128;

// Setters for the plain cases.
inline auto store(std::string& text) {
  return [&text](const std::string& value) { text = value; };
}
inline auto append(std::vector<std::string>& list) {
  return [&list](const std::string& value) { list.push_back(value); };
}
inline auto enable(bool& flag) {
  return [&flag](const std::string& /*value*/) { flag = true; };
}

// All that were typed, the program's name first.
const std::vector<std::string>& typed_arguments();

// Parses and runs one subcommand, or prints the help or the version. Throws InputError.
int dispatch(const std::vector<Subcommand>& subcommands, int argc, const char* const* argv);

// "0.1.0 (commit 0123456789)".
std::string_view version();

}  // namespace supercall
