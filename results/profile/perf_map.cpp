#include "results/profile/perf_map.hpp"

#include "results/text/text.hpp"

namespace supercall {

std::optional<std::uint64_t> take_hex(std::string_view& text) {
  text = trim(text);
  if (text.starts_with("0x")) text.remove_prefix(2);
  std::uint64_t number = 0;
  const auto [stop, error] = std::from_chars(text.data(), text.data() + text.size(), number, 16);
  text.remove_prefix(static_cast<std::size_t>(stop - text.data()));
  if (error != std::errc{} || !text.starts_with(' ')) return std::nullopt;
  text = trim(text);
  return number;
}

std::vector<MapEntry> parse_perf_map(std::string_view text) {
  std::vector<MapEntry> entries;
  for (std::string_view line : split(text, '\n')) {
    const std::optional<std::uint64_t> start = take_hex(line);
    const std::optional<std::uint64_t> size = take_hex(line);
    if (start && size) entries.push_back({*start, *size, std::string(line)});
  }
  return entries;
}

}  // namespace supercall
