#pragma once

#include <yaml-cpp/yaml.h>

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "generators/job.hpp"
#include "generators/shape.hpp"

// The reading of YAML, for this folder alone. All of it throws YAML::Exception.
namespace supercall::yaml {

// Aliases, and a prelude that every job gets, make the benchmarks larger than their file.
class Allowance {
 public:
  // Counts one more benchmark.
  void spend(const YAML::Node& where, std::size_t bytes);

 private:
  std::size_t benchmarks_ = 0;
  std::size_t bytes_ = 0;
};

[[noreturn]] void refuse(const YAML::Node& node, const std::string& problem);

// Where `text` stops being UTF-8, or npos.
std::size_t end_of_utf8(std::string_view text);

// Empty if the node is missing or null. `what` names it in an error.
std::string text_of(const YAML::Node& node, std::string_view what);

// A map's value that starts with a digit and has only those characters, or empty.
std::string number_of(const YAML::Node& map, const char* key, const char* characters);
std::string required_version(const YAML::Node& map);

void check_keys(const YAML::Node& map, const std::vector<std::string_view>& known);

// With the entries that `<<: *anchor` brings in, where it has none of its own.
YAML::Node with_merges(const YAML::Node& map);

// The document's `type`, unless that is one of benchmark-driver's runners that time a loop.
std::string other_runner(const YAML::Node& root);

// From a whole document. `path` is their __FILE__, and is empty for the catalogue.
std::vector<Job> jobs_in(const YAML::Node& root, const std::string& path);
std::vector<Shape> shapes_in(const YAML::Node& root, const std::string& path);

}  // namespace supercall::yaml
