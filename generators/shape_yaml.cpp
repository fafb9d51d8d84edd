#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/trim.hpp>
#include <map>
#include <set>

#include "generators/benchmark_file.hpp"
#include "generators/yaml.hpp"

namespace supercall {
namespace yaml {
namespace {

constexpr int kMaxReceivers = 100;

struct TextKey {
  const char* key;
  std::string Shape::* member;
  bool may_be_empty;
};

// In the order in which they are written.
constexpr std::array kTextKeys{
    TextKey{"name", &Shape::name, false},    TextKey{"description", &Shape::description, true},
    TextKey{"bottom", &Shape::bottom, true}, TextKey{"level", &Shape::level, false},
    TextKey{"scope", &Shape::scope, true},   TextKey{"receiver", &Shape::receiver, false},
    TextKey{"call", &Shape::call, false},    TextKey{"check", &Shape::check, true}};

void read_count(const YAML::Node& map, const char* key, int least, int& count) {
  if (map[key] &&
      (!YAML::convert<int>::decode(map[key], count) || count < least || count > kMaxReceivers))
    refuse(map[key], fmt::format("{} must be a number from {} to {}", key, least, kMaxReceivers));
}

// Returns its size.
std::size_t read_text(const YAML::Node& map, const TextKey& field, Shape& shape) {
  const YAML::Node node = map[field.key];
  if (!node) return 0;
  const std::string& text = shape.*field.member = boost::trim_copy(text_of(node, field.key));
  if (text.empty() && !field.may_be_empty) refuse(map, fmt::format("its {} is empty", field.key));
  const bool is_prose = field.member == &Shape::name || field.member == &Shape::description;
  for (const char* place : {"%{i}", "%{below}"}) {
    if (field.member != &Shape::level && !is_prose && text.find(place) != std::string::npos) {
      refuse(node, fmt::format("{} is known only in 'level', not in '{}'; %{{n}} is the depth",
                               place, field.key));
    }
  }
  return text.size();
}

Shape shape_in(const YAML::Node& item, const std::string& path, Allowance& allowance) {
  if (!item.IsMap()) refuse(item, "a shape must be a map, with at least a 'name'");
  const YAML::Node map = with_merges(item);
  Shape shape{.file = path};
  std::vector<std::string_view> keys(kTextKeys.size());
  std::ranges::transform(kTextKeys, keys.begin(), &TextKey::key);
  keys.insert(keys.end(), {"receivers", "required_ruby_version"});
  if (shape.is_ours()) {
    keys.insert(keys.end(), {"sharing", "level_frames", "bottom_frames"});
    const std::map<std::string, Sharing> sharings{
        {"nothing", Sharing::nothing}, {"", Sharing::process}, {"hierarchy", Sharing::hierarchy}};
    shape.sharing = sharings.at(text_of(map["sharing"], "sharing"));
    shape.check = "result == 1";
  }
  check_keys(map, keys);
  if (!map["name"]) refuse(item, "this shape has no 'name'");
  std::size_t bytes = 0;
  for (const TextKey& field : kTextKeys) bytes += read_text(map, field, shape);
  allowance.spend(item, bytes);
  if (const std::string version = required_version(map); !version.empty())
    shape.needs_ruby = version;
  read_count(map, "receivers", 1, shape.receivers);
  read_count(map, "level_frames", 0, shape.level_frames);
  read_count(map, "bottom_frames", 0, shape.bottom_frames);
  return shape;
}

}  // namespace

std::vector<Shape> shapes_in(const YAML::Node& root, const std::string& path) {
  check_keys(root, {"shapes"});
  const YAML::Node list = root["shapes"];
  if (!list.IsSequence() || list.size() == 0)
    refuse(root, "'shapes' must be a list, with '- name: NAME' to start each");
  std::vector<Shape> shapes;
  std::set<std::string> names;
  Allowance allowance;
  for (const auto& item : list) {
    const Shape& shape = shapes.emplace_back(shape_in(item, path, allowance));
    if (!names.insert(shape.name).second)
      refuse(item, fmt::format("two shapes are named '{}'", shape.name));
  }
  return shapes;
}

}  // namespace yaml

std::string shapes_file(std::span<const Shape> shapes) {
  YAML::Emitter out;
  out << YAML::BeginMap << "shapes" << YAML::BeginSeq;
  for (const Shape& shape : shapes) {
    out << YAML::BeginMap;
    for (const auto& [key, member, may_be_empty] : yaml::kTextKeys) {
      const std::string& text = shape.*member;
      if (text.empty() && (Shape{}.*member).empty()) continue;
      out << key;
      // A block takes any Ruby that is typed into it, where a plain string stops at ": " or " #".
      if (member == &Shape::name || member == &Shape::description || text.empty()) {
        out << text;
      } else {
        out << YAML::Literal << text;
      }
    }
    if (shape.receivers > 1) out << "receivers" << shape.receivers;
    out << "required_ruby_version" << YAML::SingleQuoted << shape.needs_ruby << YAML::EndMap;
  }
  out << YAML::EndSeq << YAML::EndMap;
  return fmt::format(
      "# %{{i}} is the level from 1 up, %{{below}} is one less, and %{{n}} is the depth.\n{}\n",
      out.c_str());
}

}  // namespace supercall
