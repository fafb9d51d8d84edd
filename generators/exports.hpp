#pragma once

#include <span>
#include <string>
#include <string_view>

#include "generators/shape.hpp"

namespace supercall {

// A way to write one chain as a file of its own.
struct Export {
  std::string_view name;
  std::string (*write)(const Shape& shape, int depth);
};

// The first is the default.
std::span<const Export> exports();

}  // namespace supercall
