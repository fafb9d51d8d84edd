#pragma once

#include "drivers/cli/definition.hpp"
#include "drivers/cli/values.hpp"
#include "generators/shape.hpp"

namespace supercall {

// --shape and --depth, for the commands that work on one chain. The options refer to this object.
struct ChainOptions {
  const Shape* shape = catalogue().data();
  int depth = 5;

  Option shape_option() {
    return {.names = "--shape",
            .value = "NAME",
            .help = "The form of the chain (default: zsuper)",
            .set = [this](const std::string& name) { shape = &parse_shape(name); },
            .suggestions = shape_names()};
  }

  Option depth_option() {
    return {"--depth", "N", "Its levels (default: 5)",
            [this](const std::string& text) { depth = parse_depth(text); }};
  }
};

}  // namespace supercall
