#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <memory>

#include "drivers/cli/commands.hpp"
#include "drivers/cli/console.hpp"
#include "drivers/cli/help.hpp"

namespace supercall {
namespace {

// Bare, these would be commands, or be set as typographic marks that a shell does not take.
std::string roff(std::string text) {
  for (const auto& [plain, escaped] : {std::pair{"\\", "\\e"},
                                       {"-", "\\-"},
                                       {"'", "\\(aq"},
                                       {"`", "\\(ga"},
                                       {"~", "\\(ti"},
                                       {"^", "\\(ha"}}) {
    boost::replace_all(text, plain, escaped);
  }
  return text.starts_with('.') ? "\\&" + text : text;
}

std::string manual_page(const std::vector<Subcommand>& subcommands) {
  std::string synopses;
  std::string commands;
  for (const Subcommand& subcommand : listed(subcommands)) {
    synopses += roff(synopsis(subcommand)) + "\n.br\n";
    commands += fmt::format(".SS {}\n{}.\n", roff(synopsis(subcommand)), roff(subcommand.summary));
    for (const Option& option : subcommand.options) {
      commands += fmt::format(".TP\n\\fB{}\\fR\n{}\n", roff(option_label(option)),
                              roff(option_text(option)));
    }
    commands += ".PP\nExamples:\n.RS\n";
    for (const Example& example : subcommand.examples) {
      commands +=
          fmt::format("# {}\n.br\n\\fB{}\\fR\n.br\n", roff(example.purpose), roff(example.command));
    }
    commands += ".RE\n";
  }
  return fmt::format(fmt::runtime(embedded_manual("supercall.1")), fmt::arg("version", version()),
                     fmt::arg("synopses", synopses), fmt::arg("commands", commands));
}

}  // namespace

Subcommand manual_command(const std::vector<Subcommand>& subcommands) {
  auto kind = std::make_shared<std::string>();
  return {.name = "manual",
          .options = {{.names = "KIND",
                       .value = "KIND",
                       .help = "The manual page, or a shell's completion",
                       .set = store(*kind),
                       .choices = {"man", "bash", "zsh"},
                       .required = true}},
          .run = [kind, &subcommands] {
            const auto completion = *kind == "bash" ? bash_completion : zsh_completion;
            print(*kind == "man" ? manual_page(subcommands) : completion(subcommands));
            return 0;
          }};
}

}  // namespace supercall
