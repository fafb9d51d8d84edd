#include "results/diff/counter_keys.hpp"

#include <algorithm>
#include <bitset>
#include <cctype>
#include <unordered_map>

namespace supercall {
namespace {

constexpr auto npos = std::string_view::npos;
// A longer ending tells no more, and looking at each would take quadratic time.
constexpr std::size_t kLongestEnding = 32;

// Those in "foo@/gems/a.rb:12" and "(eval at /gems/a.rb:12)", without the line.
std::vector<std::string_view> paths_in(std::string_view key) {
  std::vector<std::string_view> paths;
  for (std::size_t at = key.find('/'); at != npos; at = key.find('/', at + 1)) {
    const std::string_view before = key.substr(0, at);
    if (!before.ends_with('@') && !before.ends_with("eval at ")) continue;
    paths.push_back(key.substr(at, key.find(':', at) - at));
    at += paths.back().size();
  }
  return paths;
}

// "/lib/a.rb", "/gem/lib/a.rb" and so on. A file's name alone is too common to go by.
std::vector<std::string_view> endings_of(std::string_view path) {
  std::vector<std::string_view> endings;
  for (std::size_t at = path.rfind('/'); at > 0 && endings.size() < kLongestEnding;) {
    at = path.rfind('/', at - 1);
    endings.push_back(path.substr(at));
  }
  return endings;
}

class PathShortener {
 public:
  void learn(std::string_view key, std::size_t build) {
    for (const std::string_view path : paths_in(key)) {
      for (const std::string_view ending : endings_of(path)) builds_[ending].set(build);
    }
  }

  [[nodiscard]] std::string shorten(std::string_view key) const {
    std::string shortened;
    const char* done = key.data();
    for (const std::string_view path : paths_in(key)) {
      const std::string_view ending = shared_ending(path);
      shortened.append(done, path.data()).append(ending == path ? "" : "...").append(ending);
      done = path.data() + path.size();
    }
    return shortened.append(done, key.data() + key.size());
  }

 private:
  // The longest ending that the most builds have. Files that all builds have in one place keep
  // their paths, so two gems' lib/base.rb stay apart.
  [[nodiscard]] std::string_view shared_ending(std::string_view path) const {
    std::string_view best = path;
    std::size_t most = 2;
    for (const std::string_view ending : endings_of(path)) {
      const std::size_t builds = builds_.at(ending).count();
      if (builds < most) break;
      best = ending;
      most = builds;
    }
    return best;
  }

  // --against has two files' builds.
  std::unordered_map<std::string_view, std::bitset<2 * kMaxBuilds>> builds_;
};

std::string without_addresses(std::string_view key) {
  std::string plain;
  for (std::size_t at = key.find("0x"); at != npos; at = key.find("0x")) {
    const bool in_a_name = at > 0 && std::isalnum(static_cast<unsigned char>(key[at - 1])) != 0;
    const std::size_t end =
        in_a_name ? at + 2
                  : std::min(key.size(), key.find_first_not_of("0123456789abcdefABCDEF", at + 2));
    plain.append(key.substr(0, at + 2)).append(end > at + 2 ? "…" : "");
    key.remove_prefix(end);
  }
  return plain.append(key);
}

}  // namespace

void merge_counter_keys(Survey& survey) {
  // The keys that may change. They wait here, since the shortener points into them.
  std::vector<std::pair<Outcome*, CounterValues::node_type>> taken;
  PathShortener shortener;
  for (Entrant& entrant : survey.entrants) {
    for (auto& [build, outcome] : entrant.outcomes) {
      for (auto next = outcome.counters.begin(); next != outcome.counters.end();) {
        const auto counter = next++;
        if (counter->first.find('/') == npos && counter->first.find("0x") == npos) continue;
        taken.emplace_back(&outcome, outcome.counters.extract(counter));
        shortener.learn(taken.back().second.key(), build);
      }
    }
  }
  for (const auto& [outcome, counter] : taken) {
    const std::string key = without_addresses(shortener.shorten(counter.key()));
    std::optional<double>& sum = outcome->counters.try_emplace(key, 0).first->second;
    const std::optional<double>& value = counter.mapped();
    sum = sum && value ? std::optional(*sum + *value) : std::nullopt;
  }
}

}  // namespace supercall
