#include <algorithm>
#include <memory>

#include "drivers/cli/chain_options.hpp"
#include "drivers/cli/commands.hpp"
#include "drivers/cli/console.hpp"
#include "generators/exports.hpp"

namespace supercall {
namespace {

struct GenerateOptions {
  ChainOptions chain;
  std::string as{exports().front().name};
};

int generate(const GenerateOptions& options) {
  const Export& format = *std::ranges::find(exports(), options.as, &Export::name);
  print(format.write(options.chain.shape(), options.chain.depth));
  return 0;
}

}  // namespace

Subcommand generate_command() {
  auto options = std::make_shared<GenerateOptions>();
  Option as{"--as", "KIND", "What to write (default: script)", store(options->as)};
  for (const Export& format : exports()) as.choices.emplace_back(format.name);
  return {
      "generate",
      "Print one chain as a program of its own",
      {options->chain.shape_option(), options->chain.file_option(), options->chain.depth_option(),
       as},
      {{"supercall generate --shape kwargs --depth 5 > bug.rb", "a script that times itself"},
       {"supercall generate --depth 20 --as benchmark-driver > super.yml", "for benchmark-driver"},
       {"supercall generate --shape kwargs --as shape > mine.yml",
        "a shape to edit, and then to run"}},
      [options] { return generate(*options); }};
}

}  // namespace supercall
