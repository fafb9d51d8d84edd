#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "drivers/measure/process.hpp"

// Getting a process's loops ready to be timed or looked at, and ending it. All but finish() only
// post requests.
namespace supercall {

// Sets each live loop's `compiled`, by the time of its empty turn. Nothing without a JIT.
void prove(Process& process, std::function<void()> then = {});

// Enters the loops that are not yet compiled, twice as often each time, until they are. One that
// would take longer than `allowance` is marked as never compiling.
void warm_until_compiled(Process& process, Clock::duration allowance);

// Gives the heap room for the sizes of object in the loops' recipes, and notes there how much.
void make_room(Process& process, std::optional<double> phase = {});

// Follows each loop's recipe up to where its timing begins. `phase`, from 0 to 1, is how far that
// is into a span after the skip, or for a steady loop into a cycle of the collector. Where a flag
// spoils the proof, the loops are warmed as if it had failed once.
void replay(Process& process, double phase, Clock::duration allowance, bool can_prove = true);

// Notes which libraries a user's code has required, where the build's identity is wanted too: to
// tell which runs can be pooled.
void identify_libraries(Process& process);

// Checks that the JIT is still the one asked for and, `with_chains`, that the chains are as
// claimed. Then it runs a job's teardown. Nothing can be timed afterwards.
void finish(std::span<Process> processes, bool with_chains);

}  // namespace supercall
