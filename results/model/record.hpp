#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

// What a run measured, raw. docs/record.md describes the file; every output is made from this.
namespace supercall {

constexpr int kFormatVersion = 1;
constexpr const char* kNoJit = "nojit";
constexpr const char* kNative = "native";

// The fewest processes that make a cell `ok`, and the same where a start is expensive.
constexpr int kMinProcesses = 10;
constexpr int kMinExpensiveProcesses = 3;
// A fault that strikes one process in eight escapes this many less than once in a hundred runs.
constexpr int kGateProcesses = 35;

struct Machine {
  std::string hostname;
  std::string cpu;
  std::string kernel;

  bool operator==(const Machine&) const = default;
};

struct Executable {
  std::string name;
  // Executables that one --ruby gave share a build.
  std::string build;
  // The name of the benchmark-driver context that its jobs ran in, or empty.
  std::string context;
  // kNoJit, kNative or a JIT's name.
  std::string mode;
  std::vector<std::string> command;
  // One byte that depends on the values hidden in the command: enough to tell two settings apart,
  // and too little to tell what they are.
  int hidden_check = 0;
  // All that the interpreter was started with.
  std::vector<std::string> flags;
  // The variables that it saw, of those that tune Ruby.
  std::map<std::string, std::string> environment;
  std::string description;
  // The C compiler that built it, and the flags that affect the code. Empty if unknown.
  std::string compiler;
  std::vector<std::string> compiler_flags;
  // A digest of the program and its libruby, or an image's id. Empty if unknown.
  std::string identity;
  Machine machine;
  // The executable that this one is compared with, or empty, and whether it counts for
  // --fail-if-slower. choose_baselines() sets both.
  std::string baseline;
  bool gated = false;
  // The fewest processes with which it can pass the gate; 0 if its run had none.
  int gate_processes = 0;
  // Whether each of its processes was timed on its round's CPU.
  bool pinned = false;

  [[nodiscard]] bool has_jit() const { return mode != kNoJit && mode != kNative; }
  bool operator==(const Executable&) const = default;
};

// The long, unbroken loop that a job's recipe was made from.
struct Witness {
  std::int64_t calls = 0;
  // What a call cost once that was steady, with its turn of the loop, and the machine's pace then.
  double call_ns = 0;
  double pace_ns = 0;

  bool operator==(const Witness&) const = default;
};

// How each fresh process of one cell gets its loop warm, and which calls it times.
struct Recipe {
  // As in Sample.
  int run = 0;
  // The loop first makes this many calls in the interpreter. It is then entered so often, with so
  // many calls, that a JIT compiles it.
  std::int64_t cold_calls = 0;
  std::int64_t warm_repeats = 0;
  std::int64_t warm_calls = 1;
  // The calls that a process makes before the first that can be timed, and how long they take.
  std::int64_t skip = 0;
  double skip_ns = 0;
  // A slice is `windows` entries into the loop, each of `window` calls.
  std::int64_t window = 1;
  std::int64_t windows = 1;
  // The least that a window should last, where entering the loop does work of its own; or 0.
  double least_window_ns = 0;
  // Every call does the same work, so a process takes several short slices instead of one span.
  bool short_slices = false;
  // If the loop leaves compiled code at its call, the empty loop follows this many calls, so that
  // it runs in the interpreter too.
  std::int64_t lead = 0;
  // Roughly what a steady call takes, with its turn of the loop.
  double call_ns = 0;
  // The sizes of object that it allocates, and the room that the heap is given for each; 0 if the
  // user has set the heap's size.
  std::vector<int> object_sizes;
  std::int64_t heap_bytes = 0;
  // The collector runs only between windows.
  bool gc_off = false;
  // It waits, or has threads or processes of its own, so it is timed alone and on any CPUs.
  bool alone = false;
  // A JIT is on, but no warm-up that could be afforded got the loop compiled.
  bool never_compiles = false;
  // Each process makes one window of calls, its first, and that is timed. Nothing is warmed.
  bool once = false;
  std::optional<Witness> witness;

  [[nodiscard]] std::int64_t span() const { return window * windows; }
  bool operator==(const Recipe&) const = default;
};

// One process's slices of one cell. Each slice is `calls` empty turns, and `calls` calls.
struct Sample {
  // 0 for the record's own run, i for merged[i - 1]. Samples of one run and round are a pair.
  int run = 0;
  int round = 0;
  std::int64_t calls = 0;
  std::vector<std::int64_t> empty_ns;
  std::vector<std::int64_t> call_ns;
  // The machine's pace at each slice: the time of a fixed piece of C that no JIT or job affects.
  // It is Ruby's own C, so it differs from build to build. Empty in the records of 0.1.0.
  std::vector<std::int64_t> pace_ns;
  // The same of the driver's code, on the round's CPU, which can be compared between runs of any
  // builds. 0 if the worker was elsewhere.
  std::int64_t driver_pace_ns = 0;
  // Allocated, run, and spent in the collector, during all of the slices. Ruby tells the last from
  // 3.1 on.
  std::int64_t objects = 0;
  std::int64_t collections = 0;
  std::optional<std::int64_t> gc_ns;
  // The size of the heap, if the loop allocates.
  std::int64_t heap_slots = 0;
  // A JIT was on, but the loop ran in the interpreter.
  bool not_compiled = false;

  bool operator==(const Sample&) const = default;
};

// One perf event in one cell, the empty loop subtracted.
struct EventCount {
  std::string event;
  // In ns for a clock event. Empty if the event was not counted; `problem` then says why.
  std::optional<double> per_call;
  std::string problem;
  bool multiplexed = false;

  bool operator==(const EventCount&) const = default;
};

// What a JIT counted during `calls` calls.
struct JitCounters {
  std::int64_t calls = 0;
  std::map<std::string, double> values;

  bool operator==(const JitCounters&) const = default;
};

struct Cell {
  // Empty for a user's job.
  std::optional<int> depth;
  std::string executable;
  // Why it has no figure; at most one of these is set.
  std::string failure;
  std::string unsupported;
  bool expensive_start = false;
  std::vector<std::string> notes;
  std::vector<EventCount> events;
  std::optional<JitCounters> jit_counters;
  // The machine instructions of one call, if they were counted.
  std::optional<double> instructions;
  // A digest of the files that a job had required. Empty if unknown.
  std::string libraries;
  // One for each run that measured it.
  std::vector<Recipe> recipes;
  std::vector<Sample> samples;

  [[nodiscard]] bool timed_once() const { return !recipes.empty() && recipes.back().once; }
  // Whether its code is a user's, whose calls may differ from each other.
  [[nodiscard]] bool may_vary() const {
    return !depth || (!recipes.empty() && recipes.back().witness);
  }
  bool operator==(const Cell&) const = default;
};

struct Benchmark {
  std::string name;
  std::string description;
  std::string source;
  bool gc_off = false;
  std::vector<Cell> cells;
  // The benchmark that it is compared with, on each executable and at each depth; or empty.
  std::string versus;

  // Whether it makes the same calls without `super`, so that it shows what else has changed.
  [[nodiscard]] bool is_control() const { return description.starts_with("control without super"); }
  bool operator==(const Benchmark&) const = default;
};

// One invocation of `supercall run`.
struct Run {
  std::string id;
  std::string supercall;
  std::string started;
  std::vector<std::string> command;
  std::uint64_t seed = 0;
  Machine machine;

  bool operator==(const Run&) const = default;
};

struct Record : Run {
  // The other runs whose samples are in here.
  std::vector<Run> merged;
  // Fractions: 2% is 0.02.
  double precision = 0;
  std::optional<double> fail_if_slower;
  std::vector<std::string> notes;
  // What went wrong besides failed cells, such as a pass with perf.
  std::vector<std::string> errors;
  std::vector<Executable> executables;
  std::vector<Benchmark> benchmarks;

  bool operator==(const Record&) const = default;
};

// "zsuper at depth 5", or a job's name.
std::string place_name(const std::string& benchmark, std::optional<int> depth);

// Adds `note` unless it is there.
void add_note(std::vector<std::string>& notes, const std::string& note);

}  // namespace supercall
