#include "results/history/timelines.hpp"

#include <algorithm>
#include <array>
#include <boost/container_hash/hash.hpp>
#include <map>
#include <set>
#include <tuple>

namespace supercall {
namespace {

// From an executable's name to its track.
std::map<std::string, std::size_t> tracks_of(const std::vector<Night>& nights) {
  std::map<std::string, const Night*> last_seen;
  for (const Night& night : nights) {
    for (const Executable& it : night.executables) last_seen[it.name] = &night;
  }
  std::map<std::string, std::size_t> tracks;
  const Night* before = nullptr;
  for (const Night& night : nights) {
    for (std::size_t at = 0; at < night.executables.size(); ++at) {
      const Executable* gone =
          before != nullptr && at < before->executables.size() ? &before->executables[at] : nullptr;
      const bool succeeds = gone != nullptr && last_seen.at(gone->name) == before &&
                            gone->mode == night.executables[at].mode;
      tracks.try_emplace(night.executables[at].name,
                         succeeds ? tracks.at(gone->name) : tracks.size());
    }
    before = &night;
  }
  return tracks;
}

std::size_t version_of(const Executable& it) {
  return boost::hash_value(std::tie(it.identity, it.description));
}
std::size_t start_of(const Executable& it) {
  return boost::hash_value(std::tie(it.flags, it.environment, it.mode));
}

// What is known of the executables and machines only once all nights are seen.
class Cast {
 public:
  explicit Cast(const std::vector<Night>& nights) : tracks_(tracks_of(nights)) {
    std::map<std::size_t, std::set<std::size_t>> versions;
    std::set<std::size_t> apart;
    for (const Night& night : nights) {
      for (std::size_t at = 0; at < night.executables.size(); ++at) {
        const Executable& subject = night.executables[at];
        hosts_[subject.machine.hostname].insert(night.date());
        const std::optional<std::size_t>& place = night.references[at];
        if (!place) continue;
        const Executable& reference = night.executables[*place];
        versions[track_of(reference)].insert(version_of(reference));
        if (reference.identity != subject.identity ||
            (reference.identity.empty() && reference.build != subject.build))
          apart.insert(track_of(reference));
      }
    }
    // A JIT's own interpreter is a reference too, but it changes when the JIT does.
    for (const auto& [track, its] : versions) {
      if (its.size() == 1 || apart.contains(track)) fixed_.insert(track);
    }
  }

  [[nodiscard]] std::size_t track_of(const Executable& it) const { return tracks_.at(it.name); }

  // Whether it is of a build that others are held against.
  [[nodiscard]] bool is_fixed(const Night& night, std::size_t at) const {
    const std::size_t reference = night.references[at].value_or(at);
    if (reference == at) return fixed_.contains(track_of(night.executables[at]));
    const std::string& build = night.executables[at].build;
    if (night.executables[reference].build != build) return false;
    for (std::size_t other = 0; other < night.executables.size(); ++other) {
      const Executable& its = night.executables[night.references[other].value_or(other)];
      if (its.build == build && night.executables[other].build != build &&
          night.executables[other].mode != kNative)
        return true;
    }
    return false;
  }

  // What must be equal for two entries to be compared, in the order of kCauses.
  using Setting = std::array<std::size_t, 4>;
  static constexpr std::array kCauses{"another machine", "another fixed build",
                                      "other flags or variables", "other code"};

  // All but the code.
  [[nodiscard]] Setting setting_of(const Night& night, std::size_t at) const {
    const Executable& subject = night.executables[at];
    // A CI runner has a new name for each job.
    const bool named = hosts_.at(subject.machine.hostname).size() > 1;
    Setting setting{
        boost::hash_value(std::pair(subject.machine.cpu, named ? subject.machine.hostname : "")), 0,
        start_of(subject)};
    if (const std::optional<std::size_t>& place = night.references[at]) {
      const Executable& reference = night.executables[*place];
      setting[1] =
          fixed_.contains(track_of(reference)) ? version_of(reference) : track_of(reference) + 1;
      boost::hash_combine(setting[2], start_of(reference));
    }
    return setting;
  }

 private:
  std::map<std::string, std::size_t> tracks_;
  // The dates on which each was used.
  std::map<std::string, std::set<std::string>> hosts_;
  std::set<std::size_t> fixed_;
};

struct Growing {
  Timeline timeline;
  std::map<Cast::Setting, std::size_t> settings;
  Cast::Setting latest{};

  void add(const Night& night, const Figure& figure, Cast::Setting setting) {
    // A merged record repeats its parts.
    const Night* before = timeline.entries.empty() ? nullptr : timeline.entries.back().night;
    if (before != nullptr && before->id == night.id && before->started == night.started) return;
    setting.back() = figure.code;
    // A Ruby that did not start says nothing of itself.
    if (!figure.cost && !figure.instructions) {
      timeline.entries.push_back({&night, &figure});
      return;
    }
    const auto [found, is_new] = settings.try_emplace(setting, settings.size());
    if (is_new && found->second > 0) {
      const auto differs = std::ranges::mismatch(setting, latest).in1 - setting.begin();
      timeline.breaks.push_back(
          {timeline.entries.size(), Cast::kCauses.at(static_cast<std::size_t>(differs))});
    }
    latest = setting;
    timeline.settings = settings.size();
    timeline.entries.push_back({&night, &figure, found->second});
  }
};

}  // namespace

const Executable* Entry::reference() const {
  const std::optional<std::size_t>& place = night->references[figure->executable];
  return place ? &night->executables[*place] : nullptr;
}

std::vector<Timeline> timelines_of(const std::vector<Night>& nights) {
  const Cast cast(nights);
  std::map<std::string, std::size_t> order;
  std::map<std::tuple<std::size_t, std::optional<int>, std::size_t>, Growing> cells;
  for (const Night& night : nights) {
    std::vector<std::tuple<std::size_t, Cast::Setting, bool>> roles;
    roles.reserve(night.executables.size());
    for (std::size_t at = 0; at < night.executables.size(); ++at)
      roles.emplace_back(cast.track_of(night.executables[at]), cast.setting_of(night, at),
                         cast.is_fixed(night, at));
    for (const Figure& figure : night.figures) {
      const std::string& name = night.benchmarks[figure.benchmark];
      const auto& [track, setting, fixed] = roles[figure.executable];
      Growing& cell =
          cells[{order.try_emplace(name, order.size()).first->second, figure.depth, track}];
      if (cell.timeline.entries.empty()) cell.timeline = {name, figure.depth, track};
      cell.timeline.fixed = fixed;
      cell.add(night, figure, setting);
    }
  }
  std::vector<Timeline> all;
  all.reserve(cells.size());
  for (auto& [key, cell] : cells) all.push_back(std::move(cell.timeline));
  return all;
}

}  // namespace supercall
