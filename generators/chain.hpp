#pragma once

#include <string>
#include <string_view>

#include "generators/shape.hpp"

// The pieces of Ruby that workers and exports are put together from.
namespace supercall {

// The classes and modules of a chain with `depth` levels above its bottom.
std::string chain_definitions(const Shape& shape, int depth);

// An expression for the receiver, or for the Array of receivers.
std::string chain_receiver(const Shape& shape, int depth);

// Ruby that is true when the variable `result` is right.
std::string chain_check(const Shape& shape, int depth);

// The receiver whose turn it is, by the variables `receiver` and `counter`.
std::string receiver_in_turn(const Shape& shape, std::string_view counter);

// One call down the chain, on the receiver whose turn it is.
std::string chain_call(const Shape& shape, int depth, std::string_view counter);

// A `while` loop that counts the variable `counter` down to 0 around `body`.
std::string countdown(std::string_view counter, std::string_view body);

// Everything that the calling loop does but the call, `turns` times.
std::string empty_loop(const Shape& shape);

// The method `name(receiver, calls, turns)`: the calling loop, then the empty loop.
std::string loop_method(const Shape& shape, int depth, std::string_view name);

// An embedded file, such as "heap.rb", to put inside a program.
std::string_view ruby_module(std::string_view name);

// A Ruby string literal for any bytes.
std::string ruby_string(std::string_view text);

}  // namespace supercall
