#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "results/history/night.hpp"

// From nights to each cell's course over them.
namespace supercall {

// One cell on one night.
struct Entry {
  const Night* night = nullptr;
  const Figure* figure = nullptr;
  // Only entries with the same number are compared. It stands for the machine, the fixed build,
  // the flags and the code.
  std::size_t setting = 0;

  [[nodiscard]] const Executable& executable() const {
    return night->executables[figure->executable];
  }
  // nullptr if it has none.
  [[nodiscard]] const Executable* reference() const;
};

// The first entry in a setting that is not the first.
struct Break {
  std::size_t entry = 0;
  // "another machine".
  std::string cause;
};

struct Timeline {
  std::string benchmark;
  std::optional<int> depth;
  // Equal for the cells of one executable.
  std::size_t track = 0;
  // The fixed build's own cells are shown, but are no news.
  bool fixed = false;
  std::vector<Entry> entries;
  std::vector<Break> breaks;
  std::size_t settings = 0;

  [[nodiscard]] const Executable& executable() const { return entries.back().executable(); }
};

// `nights` are in order, and must outlive these. An executable that takes the place and mode of
// one that is never seen again continues its course, as an image's dated tag does.
std::vector<Timeline> timelines_of(const std::vector<Night>& nights);

}  // namespace supercall
