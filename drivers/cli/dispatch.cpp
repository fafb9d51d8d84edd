#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>

#include "drivers/cli/console.hpp"
#include "drivers/cli/definition.hpp"
#include "drivers/cli/help.hpp"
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
  added->type_name(option.value);
  added->required(option.required);
  if (option.repeatable) {
    added->take_all();
    if (!option.names.starts_with('-'))
      added->expected(option.required ? 1 : 0, -1)->allow_extra_args();
  }
}

}  // namespace

const std::vector<std::string>& typed_arguments() { return arguments(); }

int dispatch(const std::vector<Subcommand>& subcommands, int argc, const char* const* argv) {
  arguments().assign(argv, argv + argc);
  arguments().front() = "supercall";
  CLI::App app;
  app.set_version_flag("--version", fmt::format("supercall {}", version()));
  app.require_subcommand(0, 1);

  for (const Subcommand& subcommand : subcommands) {
    CLI::App* added = app.add_subcommand(subcommand.name, subcommand.summary);

    for (const Option& option : subcommand.options) add(*added, option);
  }
  const auto chosen = [&] {
    return std::ranges::find_if(subcommands,
                                [&](const Subcommand& it) { return app.got_subcommand(it.name); });
  };
  try {
    app.parse(argc, argv);
  } catch (const CLI::CallForVersion& shown) {
    print(fmt::format("{}\n", shown.what()));
    return 0;
  } catch (const CLI::Success&) {
    const std::size_t width = stdout_terminal().width;
    print(chosen() == subcommands.end() ? help_text(subcommands, width)
                                        : help_text(*chosen(), width));
    return 0;
  } catch (const CLI::ParseError& error) {
    throw InputError(fmt::format("{}; see 'supercall {}--help'", error.what(),
                                 chosen() == subcommands.end() ? "" : chosen()->name + ' '));
  }
  if (chosen() != subcommands.end()) return chosen()->run();
  throw InputError("no command was given; try 'supercall run 50 5', or see --help");
}

}  // namespace supercall
