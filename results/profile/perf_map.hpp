#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace supercall {

// A stretch of a JIT's code. Entries can overlap.
struct MapEntry {
  std::uint64_t start = 0;
  std::uint64_t size = 0;
  std::string name;

  bool operator==(const MapEntry&) const = default;
};

// The "START SIZE NAME" lines of a /tmp/perf-PID.map, in file order. Like perf, it passes over
// any other line.
std::vector<MapEntry> parse_perf_map(std::string_view text);

// Removes a hexadecimal number, and the blanks round it, from the start of a longer text.
std::optional<std::uint64_t> take_hex(std::string_view& text);

}  // namespace supercall
