#pragma once

#include <string_view>

namespace supercall {

// The text of a file in generators/ruby, such as "worker.rb".
std::string_view embedded_ruby(std::string_view name);

// The same for generators/shapes.
std::string_view embedded_shapes(std::string_view name);

}  // namespace supercall
