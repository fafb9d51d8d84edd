#pragma once

#include <string>
#include <vector>

#include "drivers/cli/definition.hpp"
#include "generators/benchmark_file.hpp"

namespace supercall {

// A file as the user named it; "-" is stdin. Throws InputError.
Benchmarks read_benchmarks(const std::string& typed);

// --file, for the commands that take shapes alone. It adds the file's to `shapes`.
Option shape_file_option(std::vector<Shape>& shapes);

// One of `own`, or else of the catalogue. Throws InputError, which suggests a name for a misspelt
// one.
const Shape& shape_named(const std::string& name, const std::vector<Shape>& own);

}  // namespace supercall
