#pragma once

#include <string>
#include <vector>

#include "results/table/document.hpp"
#include "tests/support/cli.hpp"

namespace supercall::bench {

using testing::Arguments;

// Defining one at namespace scope adds it to `supercall_bench`.
struct Experiment {
  Experiment(std::string its_name, std::string its_question, Document (*its_run)());

  std::string name;
  std::string question;
  Document (*run)();
};

// A command that has ended with status 0, and what it took.
struct Timed {
  testing::Result result;
  double seconds = 0;
};

// Throws if the command fails.
Timed timed(const Command& command, std::string_view input = {});

// The median wall time of `runs` runs, in seconds.
double median_seconds(const Command& command, int runs);

// The most memory that any one of the command's processes held, in bytes. Needs GNU time.
double peak_memory(const Command& command);

// Ruby 4.0 from scripts/test, or the one in $RUBY.
std::string ruby();

// A peer's path from an environment variable, or else `program` on PATH; empty if there is none.
std::string peer(const char* variable, const std::string& program = "");

// "met" or "MISSED".
Field target_field(bool met);

}  // namespace supercall::bench
