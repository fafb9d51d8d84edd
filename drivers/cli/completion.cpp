#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "drivers/cli/help.hpp"
#include "generators/shape.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

std::vector<std::string> offers(const Option& option) {
  if (!option.choices.empty()) return option.choices;
  std::vector<std::string> all;
  if (option.suggests_shapes)
    std::ranges::transform(catalogue(), std::back_inserter(all), &Shape::name);
  std::ranges::copy(option.suggestions, std::back_inserter(all));
  return all;
}

bool takes_path(const Option& option) {
  constexpr std::array<std::string_view, 4> kKinds{"FILE", "DIR", "COMMAND", "BUILD"};
  return std::ranges::any_of(kKinds, [&](auto kind) { return option.value.ends_with(kind); });
}

std::string bash_case(const std::string& key, const std::vector<std::string>& words, bool paths) {
  return fmt::format("    {}) offers={} paths={} ;;\n", shell_join({key}),
                     shell_join({fmt::format("{}", fmt::join(words, " "))}), paths ? "yes" : "''");
}

// For the fields of a specification that _arguments or _describe reads.
std::string zsh_field(std::string_view text) {
  std::string out;
  for (const char byte : text) {
    if (std::string_view("\\[]:").find(byte) != std::string_view::npos) out += '\\';
    out += byte;
  }
  return out;
}

std::string zsh_value(const Option& option) {
  if (option.value.empty()) return "";
  // A bare message would keep zsh from completing an option in an argument's place.
  std::string action = is_positional(option) ? "_guard '^-*' " + shell_join({option.names}) : " ";
  if (takes_path(option)) action = "_files";
  if (!offers(option).empty()) {
    const bool is_list = option.choices.empty() && option.value.ends_with('S');
    action = fmt::format("{}compadd - {}", is_list ? "_sequence " : "",
                         zsh_field(shell_join(offers(option))));
  }
  return fmt::format(":{}:{}", zsh_field(is_positional(option) ? option.names : option.value),
                     action);
}

std::vector<std::string> zsh_specifications(const Option& option) {
  const std::string_view repeats = option.repeatable ? "*" : "";
  if (is_positional(option)) return {fmt::format("{}{}", repeats, zsh_value(option))};
  std::vector<std::string> all;
  for (const std::string_view name : split(option.names, ',')) {
    const std::string_view joiner = name.starts_with("--") ? "=" : "+";
    all.push_back(fmt::format("{}{}{}[{}]{}", repeats, name, option.value.empty() ? "" : joiner,
                              zsh_field(option.help), zsh_value(option)));
  }
  return all;
}

}  // namespace

std::string bash_completion(const std::vector<Subcommand>& subcommands) {
  std::string cases = bash_case(" OPTION", {"--help", "--version"}, false);
  std::vector<std::string> commands;
  for (const Subcommand& subcommand : listed(subcommands)) {
    commands.push_back(subcommand.name);
    std::vector<std::string> names{"--help"};
    bool paths = false;
    for (const Option& option : subcommand.options) {
      if (is_positional(option)) {
        paths |= takes_path(option);
        continue;
      }
      for (const std::string_view name : split(option.names, ',')) {
        names.emplace_back(name);
        if (option.value.empty()) continue;
        cases +=
            bash_case(subcommand.name + ' ' + names.back(), offers(option), takes_path(option));
      }
    }
    cases += bash_case(subcommand.name + " OPTION", names, false);
    if (paths) cases += bash_case(subcommand.name + " ARGUMENT", {}, true);
  }
  return fmt::format(
      "{}\n_supercall_table() {{\n  case $1 in\n{}{}    *) return 1 ;;\n  esac\n}}\n",
      embedded_manual("bash.sh"), bash_case(" ARGUMENT", commands, false), cases);
}

std::string zsh_completion(const std::vector<Subcommand>& subcommands) {
  std::string commands;
  std::string cases;
  for (const Subcommand& subcommand : listed(subcommands)) {
    commands += fmt::format("  {}\n", shell_join({subcommand.name + ':' + subcommand.summary}));
    cases += fmt::format("  {}) _arguments '(- *)--help[Show the help]'", subcommand.name);
    for (const Option& option : subcommand.options) {
      cases += " \\\n    " + shell_join(zsh_specifications(option));
    }
    cases += " ;;\n";
  }
  return fmt::format(fmt::runtime(embedded_manual("_supercall")), fmt::arg("commands", commands),
                     fmt::arg("cases", cases));
}

}  // namespace supercall
