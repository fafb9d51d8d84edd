#include "results/profile/code_map.hpp"

#include "results/profile/instruction_counts.hpp"

namespace supercall {
namespace {

bool is_plain_send(const std::string& instruction) {
  return general_instruction(instruction) == "send" || instruction == "sendforward";
}

bool makes_a_call(const std::string& instruction) {
  return is_plain_send(instruction) || instruction.starts_with("invoke");
}

Origin origin_named(std::string_view name) {
  if (name.starts_with("[JIT] ")) name.remove_prefix(6);
  if (name.starts_with("gen_") || name.starts_with("jit_")) return {.path = std::string(name)};
  const std::size_t colon = name.find(": ");
  return {std::string(name.substr(0, colon)),
          colon == std::string_view::npos ? "" : std::string(name.substr(colon + 2))};
}

}  // namespace

// A code path does not name its instruction. That instruction's last bytes usually follow under its
// own name. If there are none, a plain send has started with gen_send_general, and any other call
// with a jump under its own name, which put off compiling it.
std::vector<Origin> codegen_origins(const std::vector<MapEntry>& entries,
                                    const std::string& plain_send) {
  std::vector<Origin> origins;
  origins.reserve(entries.size());
  for (const MapEntry& entry : entries) origins.push_back(origin_named(entry.name));
  const auto is_overwritten = [&](std::size_t at) {
    return at + 1 < entries.size() && entries[at + 1].start == entries[at].start;
  };
  std::string before = plain_send;
  for (std::size_t at = 0; at < origins.size();) {
    if (!origins[at].instruction.empty()) {
      if (makes_a_call(origins[at].instruction)) before = origins[at].instruction;
      ++at;
      continue;
    }
    std::size_t end = at;
    bool plain = false;
    bool complete = false;
    for (; end < origins.size() && origins[end].instruction.empty() && !complete; ++end) {
      plain |= origins[end].path.starts_with("gen_send_general");
      complete = origins[end].path == "gen_send_dynamic";
    }
    std::string owner = plain ? plain_send : before;
    if (!complete && end < origins.size() && !is_overwritten(end)) {
      const std::string& next = origins[end].instruction;
      if (plain ? is_plain_send(next) : makes_a_call(next)) owner = next;
    }
    for (; at < end; ++at) origins[at].instruction = owner;
  }
  return origins;
}

CodeMap::CodeMap(const std::vector<MapEntry>& entries) {
  for (std::size_t at = 0; at < entries.size(); ++at) {
    const std::uint64_t start = entries[at].start;
    const std::uint64_t end = start + entries[at].size;
    if (end <= start) continue;
    const std::optional<std::size_t> after = find(end);
    stretches_.erase(stretches_.lower_bound(start), stretches_.upper_bound(end));
    stretches_[start] = at;
    stretches_[end] = after;
  }
}

std::optional<std::size_t> CodeMap::find(std::uint64_t address) const {
  const auto next = stretches_.upper_bound(address);
  return next == stretches_.begin() ? std::nullopt : std::prev(next)->second;
}

}  // namespace supercall
