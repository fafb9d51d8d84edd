#pragma once

#include <string>
#include <vector>

#include "generators/shape.hpp"

// What is traced. All of these throw InputError.
namespace supercall {

// A generated chain, or else the engine's arguments for a user's test.
struct Subject {
  std::string name;
  std::vector<std::string> arguments;
  const Shape* shape = nullptr;
  int depth = 0;

  [[nodiscard]] bool is_chain() const { return shape != nullptr; }
};

Subject chain_subject(const Shape& shape, int depth);

// --test: a quoted argument list.
Subject test_subject(const std::string& arguments);

// --test-list: a file with the name of one of cli.js's tests on each line.
std::vector<Subject> listed_subjects(const std::string& file);

}  // namespace supercall
