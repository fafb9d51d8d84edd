#include "drivers/cli/help.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "results/text/text.hpp"
#include "results/text/wrap.hpp"

namespace supercall {
namespace {

constexpr std::size_t kWidestHelp = 100;
constexpr std::size_t kLongestLabel = 26;

// A label and what it means.
using Entry = std::pair<std::string, std::string>;

std::string list(std::string_view heading, const std::vector<Entry>& entries, std::size_t width) {
  if (entries.empty()) return "";
  width = std::min(width, kWidestHelp);
  std::size_t indent = 6;
  for (const auto& [label, text] : entries) {
    if (label.size() <= std::min(kLongestLabel, width / 3)) {
      indent = std::max(indent, label.size() + 4);
    }
  }
  std::string out = fmt::format("\n{}:\n", heading);
  for (const auto& [label, text] : entries) {
    const bool beside = label.size() + 4 <= indent;
    if (!beside) out += fmt::format("  {}\n", label);
    out +=
        paragraph(fmt::format("  {:{}}{}", beside ? label : "", indent - 2, text), width, indent);
  }
  return out;
}

// Commands are not wrapped, so that they can be copied.
std::string examples_of(const std::vector<Example>& examples) {
  std::string out = examples.empty() ? "" : "\nExamples:\n";
  for (const Example& example : examples) {
    out += fmt::format("  # {}\n  {}\n", example.purpose, example.command);
  }
  return out;
}

}  // namespace

std::vector<Subcommand> listed(std::vector<Subcommand> subcommands) {
  std::erase_if(subcommands, [](const Subcommand& it) { return it.summary.empty(); });
  return subcommands;
}

std::string synopsis(const Subcommand& subcommand) {
  std::string named;
  std::string positional;
  for (const Option& option : subcommand.options) {
    if (is_positional(option)) {
      const std::string name = option.names + (option.repeatable ? "..." : "");
      positional += option.required ? ' ' + name : fmt::format(" [{}]", name);
    } else if (option.required) {
      named += fmt::format(" {} {}", split(option.names, ',').front(), option.value);
    }
  }
  return fmt::format("supercall {}{} [OPTIONS]{}", subcommand.name, named, positional);
}

std::string option_label(const Option& option) {
  const bool has_value = !is_positional(option) && !option.value.empty();
  return fmt::format("{}{}", fmt::join(split(option.names, ','), ", "),
                     has_value ? ' ' + option.value : "");
}

std::string option_text(const Option& option) {
  std::string text = option.help;
  if (!option.choices.empty()) text += fmt::format("; one of {}", fmt::join(option.choices, ", "));
  return option.repeatable && !is_positional(option) ? text + "; repeatable" : text;
}

std::string help_text(const std::vector<Subcommand>& subcommands, std::size_t width) {
  std::vector<Entry> commands;
  std::vector<Example> examples;
  for (const Subcommand& subcommand : listed(subcommands)) {
    commands.emplace_back(subcommand.name, subcommand.summary);
    if (!subcommand.examples.empty()) examples.push_back(subcommand.examples.front());
  }
  return paragraph("Measures what Ruby's super costs with and without each JIT, and says why.",
                   width, 0) +
         "\nUsage: supercall COMMAND [OPTIONS]\n" + list("Commands", commands, width) +
         list("Options",
              {{"-h, --help", "This help; after a command, that command's"},
               {"--version", "The version, and the commit that it was built from"}},
              width) +
         examples_of(examples);
}

std::string help_text(const Subcommand& subcommand, std::size_t width) {
  std::vector<Entry> arguments;
  std::vector<Entry> options;
  for (const Option& option : subcommand.options) {
    (is_positional(option) ? arguments : options)
        .emplace_back(option_label(option), option_text(option));
  }
  options.emplace_back("-h, --help", "This help");
  return fmt::format("{}\nUsage: {}\n{}{}{}", paragraph(subcommand.summary, width, 0),
                     synopsis(subcommand), list("Arguments", arguments, width),
                     list("Options", options, width), examples_of(subcommand.examples));
}

}  // namespace supercall
