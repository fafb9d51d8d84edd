#pragma once

#include <span>
#include <string>

#include "results/model/record.hpp"

// Whether two runs measured the same thing. Each of these says why not, or returns "".
namespace supercall {

// By what is recorded of two executables: "RUBYOPT differs".
std::string difference_between(const Executable& left, const Executable& right);

// One cell as each of two runs has it.
struct Twins {
  const Benchmark* benchmark = nullptr;
  const Cell* left = nullptr;
  const Cell* right = nullptr;
};

// By the cells that both have: the libraries that a job required, and the figures themselves,
// which also show what is not recorded, such as a data file.
std::string disagreement(std::span<const Twins> cells);

}  // namespace supercall
