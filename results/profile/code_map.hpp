#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "results/profile/perf_map.hpp"

namespace supercall {

// Whose code is at an address: an instruction's, or else a symbol's.
struct Origin {
  std::string instruction;
  // Within the instruction, such as "gen_send_iseq: gen_push_frame"; empty for its own code.
  std::string path;
  std::string symbol;
  // The file that has the symbol, or the JIT.
  std::string library;

  auto operator<=>(const Origin&) const = default;
};

// One for each entry of a map from --yjit-perf=codegen. The map does not tell apart the two plain
// sends where one leaves no code under its own name; that one is called `plain_send`.
std::vector<Origin> codegen_origins(const std::vector<MapEntry>& entries,
                                    const std::string& plain_send);

// Finds a map's entries by address. Of two that overlap the later wins: it was written over the
// other.
class CodeMap {
 public:
  explicit CodeMap(const std::vector<MapEntry>& entries);

  // The entry's place in the map.
  [[nodiscard]] std::optional<std::size_t> find(std::uint64_t address) const;

 private:
  // Each holds from its address to the next one's.
  std::map<std::uint64_t, std::optional<std::size_t>> stretches_;
};

}  // namespace supercall
