#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "drivers/cli/console.hpp"
#include "drivers/cli/definition.hpp"
#include "results/model/input_error.hpp"

namespace supercall {
namespace {

std::vector<std::string>& arguments() {
  static std::vector<std::string> typed;
  return typed;
}

void set(const Option& option, const std::string& value) {
  try {
    if (!option.choices.empty() && std::ranges::count(option.choices, value) == 0) {
      throw InputError(
          fmt::format("'{}' is not one of {}", value, fmt::join(option.choices, ", ")));
    }
    option.set(value);
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", option.names, error.what()));
  }
}

void add(CLI::App& app, const Option& option) {
  if (option.value.empty()) {
    app.add_flag_callback(option.names, [&option] { option.set(""); }, option.help);
    return;
  }
  CLI::Option* added =
      app.add_option(option.names, CLI::callback_t([&option](const CLI::results_t& values) {
                       for (const std::string& value : values) set(option, value);
                       return true;
                     }),
                     option.help);
  added->type_name(option.choices.empty() ? option.value
                                          : fmt::format("{}", fmt::join(option.choices, "|")));
  added->required(option.required);
  if (option.repeatable) {
    added->take_all();
    if (!option.names.starts_with('-'))
      added->expected(option.required ? 1 : 0, -1)->allow_extra_args();
  }
}

std::string examples_of(const std::vector<Example>& examples) {
  std::string text = "Examples:";
  for (const Example& example : examples) {
    text += fmt::format("\n  # {}\n  {}", example.purpose, example.command);
  }
  return text;
}

}  // namespace

const std::vector<std::string>& typed_arguments() { return arguments(); }

int dispatch(const std::vector<Subcommand>& subcommands, int argc, const char* const* argv) {
  arguments().assign(argv, argv + argc);
  arguments().front() = "supercall";
  CLI::App app("Measures what Ruby's super costs with and without each JIT, and says why.",
               "supercall");
  app.set_version_flag("--version", fmt::format("supercall {}", version()));
  app.require_subcommand(0, 1);
  std::vector<Example> first_examples;
  for (const Subcommand& subcommand : subcommands) {
    CLI::App* added = app.add_subcommand(subcommand.name, subcommand.summary);
    if (subcommand.summary.empty()) added->group("");
    for (const Option& option : subcommand.options) add(*added, option);
    if (!subcommand.examples.empty()) first_examples.push_back(subcommand.examples.front());
  }
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& shown) {
    print(fmt::format("{}\n", shown.what()));
    return 0;
  } catch (const CLI::Success&) {
    // CLI11 would reflow a footer, and break the commands in it.
    const auto chosen = std::ranges::find_if(
        subcommands, [&](const Subcommand& it) { return app.got_subcommand(it.name); });
    print(app.help() +
          examples_of(chosen == subcommands.end() ? first_examples : chosen->examples) + '\n');
    return 0;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see --help", error.what()));
  }
  for (const Subcommand& subcommand : subcommands) {
    if (app.got_subcommand(subcommand.name)) return subcommand.run();
  }
  throw InputError("no command was given; try 'supercall run 50 5', or see --help");
}

}  // namespace supercall
