#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "generators/job.hpp"
#include "generators/shape.hpp"

// The files that users bring: benchmark-driver's YAML, shapes in YAML, and Ruby.
namespace supercall {

constexpr std::size_t kMaxBenchmarkFileBytes = std::size_t{4} << 20;

// It has one of the three.
struct Benchmarks {
  std::vector<Shape> shapes;
  std::vector<Job> jobs;
  // Why a file that is sound is not for supercall.
  std::string refusal;
};

// Its message has the file's name, the line, and what the file was taken for.
struct BenchmarkFileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// `name` is for messages, and its ending says what the file is; with no known ending, the text
// does. `path` is what __FILE__ is in its code.
Benchmarks parse_benchmarks(std::string text, const std::string& name, const std::string& path);

// A file that holds these shapes, as a user's own.
std::string shapes_file(std::span<const Shape> shapes);

}  // namespace supercall
