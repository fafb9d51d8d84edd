#pragma once

#include <string>
#include <vector>

#include "drivers/cli/benchmark_files.hpp"
#include "drivers/cli/values.hpp"

namespace supercall {

// --shape, --file and --depth, for the commands that work on one chain.
class ChainOptions {
 public:
  // They refer to this object.
  Option shape_option() {
    return {.names = "--shape",
            .value = "NAME",
            .help = "The form of the chain (default: the first of --file, else zsuper)",
            .set = store(name_),
            .suggests_shapes = true};
  }

  Option file_option() { return shape_file_option(own_); }

  Option depth_option() {
    return {"--depth", "N", "Its levels (default: 5)",
            [this](const std::string& text) { depth = parse_depth(text); }};
  }

  // Throws InputError.
  [[nodiscard]] const Shape& shape() const {
    if (!name_.empty()) return shape_named(name_, own_);
    return own_.empty() ? catalogue().front() : own_.front();
  }

  int depth = 5;

 private:
  std::string name_;
  std::vector<Shape> own_;
};

}  // namespace supercall
