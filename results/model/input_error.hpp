#pragma once

#include <stdexcept>

namespace supercall {

// Bad usage, or an input file that cannot be read: exit status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace supercall
