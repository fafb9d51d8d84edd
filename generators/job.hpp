#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <vector>

namespace supercall {

// One of a user's own benchmarks.
struct Job {
  std::string name;
  std::string prelude;
  std::string script;
  std::string teardown;
  std::string needs_ruby;
  // What __FILE__ is in the job's code.
  std::string file;
};

// Its message starts with the file's name and line.
struct JobFileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

constexpr std::size_t kMaxJobFileBytes = std::size_t{4} << 20;

// Reads benchmark-driver's YAML.
std::vector<Job> parse_jobs(const std::string& yaml, const std::string& file);

}  // namespace supercall
