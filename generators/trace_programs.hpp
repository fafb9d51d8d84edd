#pragma once

#include <string>
#include <string_view>

#include "generators/shape.hpp"

// Programs for `trace`. Each runs one chain, through a method named `enter`, until a JIT has had
// its chance. The loop is at the top level, so no other method is compiled.
namespace supercall {

// Deeper chains may not fit the stack.
constexpr int kMaxTraceDepth = 5'000;

std::string ruby_trace_program(const Shape& shape, int depth);

// The plain class chain: each level calls super.foo().
std::string javascript_trace_program(int depth);

// The statement that picks one test of a suite such as JetStream: testList='NAME'.
std::string javascript_test_choice(std::string_view name);

}  // namespace supercall
