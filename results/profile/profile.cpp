#include "results/profile/profile.hpp"

#include "results/text/text.hpp"

namespace supercall {
namespace {

constexpr const char* kJit = "JIT";

struct JitCode {
  CodeMap places;
  std::vector<Origin> origins;
};

JitCode read_map(const Profile& profile, std::string_view text) {
  const std::vector<MapEntry> entries = parse_perf_map(text);
  JitCode code{CodeMap(entries)};
  if (profile.by_instruction) {
    const bool only_blockless =
        profile.counts.contains("opt_send_without_block") && !profile.counts.contains("send");
    code.origins = codegen_origins(entries, only_blockless ? "opt_send_without_block" : "send");
  } else {
    for (const MapEntry& entry : entries) {
      code.origins.push_back({.symbol = entry.name, .library = kJit});
    }
  }
  return code;
}

std::optional<std::int64_t> take_number(std::string_view& text) {
  text = trim(text);
  const std::string_view word = text.substr(0, text.find(' '));
  text.remove_prefix(word.size());
  return parse_number<std::int64_t>(word);
}

// "SYMBOL (FILE)". Either can hold blanks and brackets, but a file starts with '/' or '['.
Origin symbol_origin(std::string_view text) {
  const std::size_t open = std::min(text.find(" (/"), text.find(" (["));
  if (open == std::string_view::npos) return {.symbol = "[unknown]", .library = "[unknown]"};
  const std::string_view file = text.substr(open + 2, text.size() - open - 3);
  if (file.starts_with("/tmp/perf-") && file.ends_with(".map")) {
    return {.symbol = "[unnamed JIT code]", .library = kJit};
  }
  const std::string library(file.substr(file.rfind('/') + 1));
  const std::string symbol(text.substr(0, open));
  return {.symbol = symbol == "[unknown]" ? "[unnamed in " + library + ']' : symbol,
          .library = library};
}

}  // namespace

void add_samples(Profile& profile, std::string_view script,
                 const std::map<int, std::string>& maps) {
  std::map<std::int64_t, JitCode> codes;
  for (const auto& [pid, text] : maps) codes.emplace(pid, read_map(profile, text));
  for (std::string_view line : split(script, '\n')) {
    const std::optional<std::int64_t> pid = take_number(line);
    const std::optional<std::int64_t> period = take_number(line);
    const std::optional<std::uint64_t> address = take_hex(line);
    if (!pid || !period || !address) continue;
    const auto code = codes.find(*pid);
    const std::optional<std::size_t> entry =
        code == codes.end() ? std::nullopt : code->second.places.find(*address);
    Weight& weight = profile.weights[entry ? code->second.origins[*entry] : symbol_origin(line)];
    ++weight.samples;
    weight.ns += static_cast<double>(*period);
  }
}

}  // namespace supercall
