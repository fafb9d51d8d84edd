#pragma once

#include <string>
#include <string_view>

#include "results/model/record.hpp"

namespace supercall {

// Why a JIT's code is slow, from its counters.
struct MainReason {
  // "invokesuper is not specialised"; empty if there is none.
  std::string cause;
  // The same with how often, and with a second cause if there is one of each kind.
  std::string text;
};

// The commonest fallback or exit, and any invalidation or recompilation. One of those takes as long
// as hundreds of fallbacks, so it comes first unless it is rare.
MainReason main_reason(std::string_view jit, const JitCounters& counters);

}  // namespace supercall
