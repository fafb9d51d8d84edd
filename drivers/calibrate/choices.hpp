#pragma once

#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>

// The numbers that measuring depends on, each with its reason. Times are in nanoseconds.
namespace supercall {

// YJIT and ZJIT compile a method at its 30th entry. A loop gets this many entries, and its script
// this many calls, before anything else is asked of it.
constexpr std::int64_t kWarmEntries = 36;
// With a few calls for each entry, a chain is compiled before its loop, as in a long run.
constexpr std::int64_t kWarmCalls = 4;
// Warm-up doubles until the loop is compiled, up to well past MJIT's 10,000 entries.
constexpr std::int64_t kMostWarmRepeats = 18'432;
// A compiled empty turn takes a fifth of an interpreted one, or less. Compiled without a profile,
// as by ZJIT at a call threshold of 1, it takes three times as long.
constexpr double kUnlikeInterpreted = 2;
// Enough empty turns that the clock's own cost is lost beside them.
constexpr std::int64_t kProofTurns = 1'000;
// An interrupt can spoil one reading, so what must be known for sure is read this often.
constexpr int kReadings = 3;
// A JIT that still compiles in a short slice after so many tries always will.
constexpr int kTriesWithoutCompiling = 6;

// A short slice is long beside the clock's cost, and has the calls that the branch predictor needs
// to settle, as far as they fit in a window.
constexpr double kShortSliceNs = 25e3;
constexpr double kSettlingCalls = 50;
// One entry into a long loop. It is short beside the machine's changes of speed, and long beside
// the worker's own work between two entries.
constexpr double kWindowNs = 500e3;
// A loop that a user wrote may do work each time that it is entered. Its window is then this many
// times as long as that, up to the length that benchmark-ips spreads such work over.
constexpr double kWindowsPerEntry = 100;
constexpr double kLongestWindowNs = 100e6;
// The shortest span: filling the caches again after another process is then a small part of it.
constexpr double kShortestSpanNs = 4e6;
// The longest that one process runs before its partner has the CPU, so that both meet the same
// machine.
constexpr double kPieceNs = 10e6;
// After another process, a chain 5,000 deep takes this many calls to fill the caches again.
constexpr double kRunInCalls = 12;

// What a plain loop shows within this time is never missed.
constexpr double kWitnessNs = 1e9;
// A witness whose cost still moves runs this much longer before it is judged again.
constexpr double kWitnessGrowth = 1.4;
// It stops early once its script has kept this much, lest the machine run out of memory.
constexpr std::int64_t kMostKeptBytes = std::int64_t{1} << 30;
// Two stretches of a loop cost the same if they are this close. The same code moves by nearly as
// much on a busy machine, or when the branch predictor settles anew.
constexpr double kSameCost = 0.1;
// Where they scatter more, they are the same within this many standard deviations.
constexpr double kDeviations = 2.5;
// How a loop follows the machine's pace is known only to about this share of the pace's change.
constexpr double kPaceError = 0.25;
// A smaller change is seen if it goes on: this much from each quarter of a witness to the next.
constexpr double kDriftPerQuarter = 0.02;
// How much the processes of one executable differ, whatever is timed in them.
constexpr double kBetweenProcesses = 0.05;
// A loop that waits, or keeps other threads busy, for this share of its time needs their CPUs.
constexpr double kConcurrentShare = 0.02;
// For each attempt to agree with a witness, the least share of it that the processes skip. Their
// span is at least half as long. The last attempt is nearly the witness itself.
inline constexpr std::array kSkippedShares{0.0, 1.0 / 16, 1.0 / 2};

// A round has a process of each executable for the benchmark that others are compared with, and for
// up to this many of those. More would take memory, and put the two sides of a pair further apart.
constexpr std::size_t kMostRivalsInRound = 4;
// A start that is never quicker than this is expensive, and fewer processes are enough.
constexpr auto kExpensiveStart = std::chrono::seconds(1);
// The wait for a JIT's C compiler is outside the time limit, so it has a limit of its own.
constexpr int kMostCompilerProcesses = 4;
// The branch predictor settles differently each time that it comes back to a loop, so several short
// slices tell more than one long one.
constexpr int kFewestSlices = 3;
constexpr int kMostSlices = 30;
// Before a worker is called hung: this is how much slower a busy machine, or code that is not yet
// compiled, can be than expected; and how long a C compiler can take over a method.
constexpr double kSlack = 10;
constexpr auto kPerCompiledMethod = std::chrono::seconds(10);

}  // namespace supercall
