#include "generators/job.hpp"

#include <algorithm>

namespace supercall {

bool Job::has(const Context& context) const {
  return std::ranges::any_of(contexts, [&](const Context& it) {
    return it.name == context.name && it.prelude == context.prelude;
  });
}

}  // namespace supercall
