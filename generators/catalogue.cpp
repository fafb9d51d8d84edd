#include <algorithm>
#include <numeric>
#include <utility>
#include <vector>

#include "generators/benchmark_file.hpp"
#include "generators/embedded.hpp"

namespace supercall {
namespace {

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t at = 1; at < row.size(); ++at) {
      const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
      diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

std::span<const Shape> catalogue() {
  static const std::vector<Shape> shapes =
      parse_benchmarks(std::string(embedded_shapes("catalogue.yml")), "catalogue.yml", "").shapes;
  return shapes;
}

const Shape* find_shape(std::string_view name, std::span<const Shape> among) {
  const auto found = std::ranges::find(among, name, &Shape::name);
  return found == among.end() ? nullptr : &*found;
}

const Shape& closest_shape(std::string_view misspelt, std::span<const Shape> among) {
  return *std::ranges::min_element(
      among, {}, [&](const Shape& shape) { return edit_distance(misspelt, shape.name); });
}

}  // namespace supercall
