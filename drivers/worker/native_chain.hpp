#pragma once

#include <chrono>
#include <cstdint>

namespace supercall {

// Times, with Google Benchmark, `calls` calls down a chain of `depth` C++ functions above a bottom
// one, none of them inlined or tail-called. Each turn of the empty loop does all but the call.
std::chrono::nanoseconds time_native_calls(int depth, std::int64_t calls);
std::chrono::nanoseconds time_native_turns(std::int64_t turns);

// Plays a worker's part for those loops, on stdin and stdout, until its input ends.
void serve_native();

}  // namespace supercall
