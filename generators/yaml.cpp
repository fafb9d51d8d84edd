#include "generators/yaml.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <list>
#include <set>
#include <utility>

namespace supercall::yaml {
namespace {

constexpr std::size_t kMaxBenchmarks = 10'000;
constexpr std::size_t kMaxExpandedBytes = std::size_t{64} << 20;
constexpr std::size_t kMaxMerges = 32;

}  // namespace

void Allowance::spend(const YAML::Node& where, std::size_t bytes) {
  bytes_ += bytes;
  if (++benchmarks_ > kMaxBenchmarks || bytes_ > kMaxExpandedBytes) {
    refuse(where, fmt::format("a file may hold {} benchmarks, with {} MiB of code between them",
                              kMaxBenchmarks, kMaxExpandedBytes >> 20));
  }
}

void refuse(const YAML::Node& node, const std::string& problem) {
  throw YAML::Exception(node.Mark(), problem);
}

std::size_t end_of_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const char* at = text.data(); at != text.data() + text.size();) {
    const auto start = static_cast<std::size_t>(at - text.data());
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, text.data() + text.size())))
      return start;
  }
  return std::string_view::npos;
}

std::string text_of(const YAML::Node& node, std::string_view what) {
  if (!node || node.IsNull()) return "";
  if (!node.IsScalar()) refuse(node, fmt::format("{} must be a string; quote it or use |", what));
  const std::string& text = node.Scalar();
  if (const std::size_t end = end_of_utf8(text); end != std::string_view::npos) {
    const std::string_view line =
        std::string_view(text).substr(0, end).substr(text.rfind('\n', end) + 1);
    refuse(node,
           fmt::format("{} has the byte 0x{:02X}{}, which is not UTF-8; save the file as UTF-8",
                       what, static_cast<unsigned char>(text[end]),
                       line.empty() ? "" : fmt::format(" after '{:.60}'", line)));
  }
  return text;
}

std::string number_of(const YAML::Node& map, const char* key, const char* characters) {
  std::string text = text_of(map[key], key);
  if (!text.empty() &&
      (text[0] < '0' || text[0] > '9' || text.find_first_not_of(characters) != std::string::npos)) {
    refuse(map[key], fmt::format("{} must be a number, not '{}'", key, text));
  }
  return text;
}

std::string required_version(const YAML::Node& map) {
  return number_of(map, "required_ruby_version", "0123456789.-abcdefghijklmnopqrstuvwxyz");
}

void check_keys(const YAML::Node& map, const std::vector<std::string_view>& known) {
  std::set<std::string> seen;
  for (const auto& entry : map) {
    const std::string key = text_of(entry.first, "a key");
    if (std::ranges::find(known, key) == known.end()) {
      refuse(entry.first, fmt::format("the key '{}' is not supported; the keys here are {}", key,
                                      fmt::join(known, ", ")));
    }
    if (!seen.insert(key).second) refuse(entry.first, fmt::format("'{}' is given twice", key));
  }
}

YAML::Node with_merges(const YAML::Node& map) {
  if (!map["<<"]) return map;
  YAML::Node whole(YAML::NodeType::Map);
  // A list, since assigning to a node changes the document.
  std::list<YAML::Node> sources{map};
  for (auto at = sources.begin(); at != sources.end(); ++at) {
    const YAML::Node& source = *at;
    const auto rest = std::next(at);
    if (source.IsScalar() || sources.size() > kMaxMerges)
      refuse(map, fmt::format("'<<' takes up to {} maps", kMaxMerges));
    for (const auto& entry : source) {
      if (source.IsSequence()) {
        sources.insert(rest, entry);
      } else if (entry.first.Scalar() == "<<") {
        sources.insert(rest, entry.second);
      } else if (at == sources.begin() || !std::as_const(whole)[entry.first.Scalar()]) {
        whole.force_insert(entry.first, entry.second);
      }
    }
  }
  return whole;
}

}  // namespace supercall::yaml
