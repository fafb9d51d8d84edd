#pragma once

#include <chrono>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "drivers/process/child.hpp"
#include "drivers/process/host.hpp"
#include "generators/job.hpp"

// All that a worker can be asked, and what it replies. protocol.cpp puts these on the pipe.
namespace supercall {

// What a new process says first.
struct Hello {
  int pid = 0;
  std::string jit;
  bool can_exec = false;
  // Whether its program left the collector switched off. The worker has switched it on again.
  bool gc_off = false;
  Place place;
};

struct Done {};

// Enters a depth's loop twice for each repeat: with `lead` calls and `turns` empty turns, then with
// `lead` + `calls` calls.
struct Order {
  int depth = 0;
  std::int64_t repeats = 1;
  std::int64_t lead = 0;
  std::int64_t turns = 0;
  std::int64_t calls = 0;

  [[nodiscard]] std::int64_t all_calls() const { return repeats * (calls + (2 * lead)); }
};

// How one order went.
struct Timing {
  // What the loop raised, or how the script left it; there is nothing else then.
  std::string fault;
  std::int64_t calls = 0;
  // The two entries of its last repeat.
  std::int64_t empty_ns = 0;
  std::int64_t call_ns = 0;
  // For an order of one repeat, the part of those in which the loop was off the CPU: because the
  // machine ran something else, or because the loop itself waited.
  std::int64_t lost_ns = 0;
  std::int64_t idle_ns = 0;
  // The machine's pace just afterwards.
  std::int64_t pace_ns = 1;
  // In all of its repeats.
  std::int64_t objects = 0;
  std::int64_t collections = 0;
  std::optional<std::int64_t> gc_ns;

  [[nodiscard]] std::int64_t net_ns() const { return empty_ns + call_ns - lost_ns; }
};

struct Timings {
  // Differs from the reply before if the JIT has compiled something since.
  std::int64_t compilation = 0;
  std::int64_t heap_slots = 0;
  std::vector<Timing> timings;
};

// Runs the orders in turn. With `gc_off`, the collector runs only between them.
struct Time {
  using Reply = Timings;
  std::vector<Order> orders;
  bool gc_off = false;
};

struct Watched {
  // The CPU time that its other threads and its children used meanwhile.
  std::int64_t others_ns = 0;
  // The process's memory; 0 where it cannot tell.
  std::int64_t resident_bytes = 0;
  // The sizes of object that it allocated more than a few of.
  std::vector<int> object_sizes;
  // Each had the calls that it says. Only the last can have a fault.
  std::vector<Timing> windows;
};

// Runs a depth's calls for about `length`, in consecutive windows. The first has `calls`, and the
// worker steers the others towards lasting `window`.
struct Watch {
  using Reply = Watched;
  int depth = 0;
  std::int64_t calls = 1;
  std::chrono::nanoseconds length{};
  std::chrono::nanoseconds window{};
  bool gc_off = false;
};

// Gives the heap its stated size: see heap.rb. Replies with that, or 0 if the user has set one.
struct MakeRoom {
  using Reply = std::int64_t;
  std::vector<int> object_sizes;
  // If set, from 0 to 1: the heap is left that far into a cycle of the collector.
  std::optional<double> phase;
};

// Collects, and keeps the collector off; or lets it run again.
struct HoldCollector {
  using Reply = Done;
  bool hold = false;
};

struct Checked {
  // The JIT that is on by now.
  std::string jit;
  // What is wrong with a chain, by depth.
  std::map<int, std::string> faults;
  // The methods that a chain passed through, where any number would do.
  std::map<int, int> frames;
};

// Proves that each depth's chain passes through so many methods and returns the right value.
// Nothing can be timed afterwards.
struct Check {
  using Reply = Checked;
  // Empty for a chain that may pass through any number.
  std::map<int, std::optional<int>> frames;
};

// Runs a job's teardown.
struct TearDown {
  using Reply = Done;
};

// What `calls` calls add to each counter in the Hash that the Ruby `counters` gives.
struct CountJit {
  using Reply = std::map<std::string, double>;
  int depth = 0;
  // Whether its process may make them only once.
  bool once = false;
  std::int64_t calls = 0;
  std::string counters;
};

// What a script has handed to benchmark-ips or ruby-bench.
struct Reports {
  struct Report {
    std::string label;
    Form form = Form::block_report;
    // Reports with the same number, unless it is 0, are compared with each other.
    int comparison = 0;
  };
  // The exception that ended the script, or empty.
  std::string trouble;
  std::vector<Report> all;
};

struct ListReports {
  using Reply = Reports;
};

// What this Ruby is and has, by name: see probe.rb.
struct Describe {
  using Reply = std::map<std::string, std::string>;
};

// A digest of the interpreter and its libruby.
struct Identify {
  using Reply = std::string;
};

// A digest of the files that it has required.
struct IdentifyLibraries {
  using Reply = std::string;
};

// The bytecode that one turn of a loop enters: see listing.rb.
struct ListBytecode {
  using Reply = std::string;
  std::string program;
  int depth = 0;
  // Where its require_relative starts from, or empty.
  std::string file;
};

// A piece of a file on the worker's side; empty past its end, or if there is none.
struct ReadFile {
  using Reply = std::string;
  std::string path;
  std::size_t offset = 0;
  std::size_t bytes = 0;
};

// A bare image has no /tmp.
struct MakeTmp {
  using Reply = Done;
};

// Changes how the processes that follow by exec are started.
struct ChangeStart {
  using Reply = Done;
  Environment environment;
  std::vector<std::string> flags;
};

// Makes the process end once nobody reads its output.
struct WatchDriver {
  using Reply = Done;
};

struct TestRun {
  // Empty if it was stopped: for its time, or for its `flood` of output.
  std::optional<Ending> ending;
  bool flood = false;
  std::string folder;
  // "NAME=value", of those that tune Ruby.
  std::vector<std::string> variables;
  std::vector<std::string> command;
};

// Runs a test in a new process of the worker's Ruby, and passes its output on: see tracer.rb.
struct RunTest {
  using Reply = TestRun;
  // How the worker was started, for where it cannot tell, and how many flags were added to that.
  std::vector<std::string> command;
  std::size_t added_flags = 0;
  std::vector<std::string> flags;
  std::string prelude;
  std::vector<std::string> arguments;
  std::string folder;
  // By the words that name them in `arguments`.
  std::map<std::string, std::string> files;
  std::chrono::duration<double> timeout{};
  std::size_t most_bytes = 0;
};

using Request = std::variant<Time, Watch, MakeRoom, HoldCollector, Check, TearDown, CountJit,
                             Describe, Identify, IdentifyLibraries, ListBytecode, ReadFile, MakeTmp,
                             ChangeStart, WatchDriver, RunTest, ListReports>;
using Reply = std::variant<Done, Timings, Watched, std::int64_t, Checked, CountJit::Reply,
                           Describe::Reply, std::string, TestRun, Reports>;

}  // namespace supercall
