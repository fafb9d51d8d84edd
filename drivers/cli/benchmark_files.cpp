#include "drivers/cli/benchmark_files.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "drivers/process/files.hpp"
#include "results/model/input_error.hpp"
#include "results/text/text.hpp"

namespace supercall {

Benchmarks read_benchmarks(const std::string& typed) {
  const bool is_stdin = typed == "-";
  const std::string name = is_stdin ? "stdin" : expand_home(typed);
  const std::string text =
      is_stdin ? read_stdin(kMaxBenchmarkFileBytes) : read_file(name, kMaxBenchmarkFileBytes);
  try {
    // The whole path, so that require_relative and __dir__ work.
    Benchmarks benchmarks = parse_benchmarks(text, name, std::filesystem::absolute(name));
    for (Job& job : benchmarks.jobs) job.name = valid_utf8(job.name);
    return benchmarks;
  } catch (const BenchmarkFileError& error) {
    throw InputError(error.what());
  }
}

Option shape_file_option(std::vector<Shape>& shapes) {
  return {.names = "--file",
          .value = "FILE",
          .help = "A YAML file of your own shapes",
          .set =
              [&shapes](const std::string& typed) {
                std::vector<Shape> more = read_benchmarks(typed).shapes;
                if (more.empty()) throw InputError(fmt::format("{} has jobs, not shapes", typed));
                std::ranges::move(more, std::back_inserter(shapes));
              },
          .repeatable = true};
}

const Shape& shape_named(const std::string& name, const std::vector<Shape>& own) {
  if (const Shape* shape = find_shape(name, own)) return *shape;
  if (const Shape* shape = find_shape(name)) return *shape;
  std::vector<Shape> all = own;
  std::ranges::copy(catalogue(), std::back_inserter(all));
  throw InputError(
      fmt::format("there is no shape '{}'; did you mean '{}'? 'supercall shapes' lists them", name,
                  closest_shape(name, all).name));
}

}  // namespace supercall
