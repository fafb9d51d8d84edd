#include "results/run/merge.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iterator>
#include <set>
#include <tuple>
#include <utility>

#include "results/model/baselines.hpp"
#include "results/run/pooling.hpp"
#include "results/text/names.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

// A cell that one run could not measure does not spoil another run's.
void pool(Cell& into, Cell from) {
  const auto usable = [](const Cell& cell) {
    return cell.failure.empty() && cell.unsupported.empty();
  };
  if (!usable(into) && usable(from)) std::swap(into, from);
  if (!usable(from)) {
    if (usable(into) && !from.failure.empty()) {
      add_note(into.notes, "failed in one of the runs: " + from.failure);
    }
    return;
  }
  for (const std::string& note : from.notes) add_note(into.notes, note);
  into.expensive_start |= from.expensive_start;
  if (into.events.empty()) into.events = std::move(from.events);
  if (!into.jit_counters) into.jit_counters = std::move(from.jit_counters);
  if (!into.instructions) into.instructions = from.instructions;
  if (into.libraries.empty()) into.libraries = std::move(from.libraries);
  // A run can come in several of the records.
  const auto add_new = [](auto& all, auto& more, auto key) {
    std::ranges::move(more, std::back_inserter(all));
    std::ranges::sort(all, {}, key);
    all.erase(std::ranges::unique(all, {}, key).begin(), all.end());
  };
  add_new(into.recipes, from.recipes, &Recipe::run);
  add_new(into.samples, from.samples, [](const Sample& it) { return std::pair(it.run, it.round); });
}

// Each file's name without its ending, and with as many of its folders as tell it from the others.
std::vector<std::string> file_labels(const std::vector<SavedRecord>& parts) {
  const auto label = [](const SavedRecord& part, int folders) {
    std::filesystem::path path(part.file);
    std::filesystem::path kept = path.stem();
    while (folders-- > 0 && (path = path.parent_path()).has_filename())
      kept = path.filename() / kept;
    return valid_utf8(kept.string());
  };
  std::vector<std::string> labels;
  UniqueNames taken;
  for (const SavedRecord& part : parts) {
    int folders = 0;
    const auto is_alike = [&](const SavedRecord& other) {
      return &other != &part && label(other, folders) == label(part, folders);
    };
    while (std::ranges::any_of(parts, is_alike) && label(part, folders + 1) != label(part, folders))
      ++folders;
    labels.push_back(taken.claim(label(part, folders)));
  }
  return labels;
}

// Whether `whole` was merged from `part` and more.
bool holds(const Record& whole, const Record& part) {
  const auto has = [&](const Run& run) {
    return run == static_cast<const Run&>(whole) || std::ranges::count(whole.merged, run) > 0;
  };
  return whole.merged.size() > part.merged.size() && has(part) &&
         std::ranges::all_of(part.merged, has);
}

class Merger {
 public:
  void add(Record record, const std::string& label) {
    whole_.precision =
        whole_.precision == 0 ? record.precision : std::min(whole_.precision, record.precision);
    for (const std::string& note : record.notes) add_note(whole_.notes, note);
    for (const std::string& error : record.errors) add_note(whole_.errors, error);
    renumber_runs(record);
    const Places places = add_executables(record, label);
    // By their names in this part, which the whole may have changed.
    Places benchmarks;
    std::map<std::size_t, std::string> versus;
    for (Benchmark& benchmark : record.benchmarks) {
      std::vector<Cell> cells = std::move(benchmark.cells);
      const std::string rival = std::exchange(benchmark.versus, "");
      std::size_t& at = benchmarks[benchmark.name];
      at = place_of(std::move(benchmark), label);
      if (!rival.empty()) versus[at] = rival;
      for (Cell& cell : cells) {
        const CellKey key{at, cell.depth, places.at(cell.executable)};
        add_cell(key, std::move(cell));
      }
    }
    for (const auto& [at, rival] : versus) {
      if (std::string& its = whole_.benchmarks[at].versus; its.empty())
        its = whole_.benchmarks[benchmarks.at(rival)].name;
    }
  }

  Record finish() {
    static_cast<Run&>(whole_) = runs_.front();
    whole_.merged.assign(runs_.begin() + 1, runs_.end());
    name_executables();
    for (const auto& [key, at] : cells_) {
      const auto& [benchmark, depth, executable] = key;
      whole_.benchmarks[benchmark].cells[at].executable = members_[executable].executable.name;
    }
    for (const Member& member : members_) {
      Executable& executable = whole_.executables.emplace_back(member.executable);
      executable.baseline = member.baseline ? members_[*member.baseline].executable.name : "";
    }
    for (const Build& build : builds_) {
      if (build.why_apart.empty()) continue;
      whole_.notes.push_back(fmt::format("{} and {} are not pooled: {}.", builds_[build.twin].name,
                                         build.name, build.why_apart));
    }
    choose_baselines(whole_.executables);
    return std::move(whole_);
  }

 private:
  // These two have the names that they came with until all parts are in.
  struct Build {
    std::string name;
    std::string label;
    // Why it is not pooled with the earlier build `twin`, though it is the same program.
    std::string why_apart;
    std::size_t twin = 0;
  };
  struct Member {
    Executable executable;
    std::size_t build = 0;
    std::optional<std::size_t> baseline;
  };
  // From a name in a part to a place in the whole.
  using Places = std::map<std::string, std::size_t>;
  using BenchmarkKey = std::tuple<std::string, std::string, bool>;
  using CellKey = std::tuple<std::size_t, std::optional<int>, std::size_t>;
  // By the name of a part's build, the earlier builds that it could be pooled with.
  using Candidates = std::map<std::string, std::set<std::size_t>>;

  static BenchmarkKey key_of(const Benchmark& it) { return {it.name, it.source, it.gc_off}; }

  void renumber_runs(Record& record) {
    std::vector<int> numbers;
    const auto add_run = [&](const Run& run) {
      numbers.push_back(static_cast<int>(std::ranges::find(runs_, run) - runs_.begin()));
      if (numbers.back() == std::ssize(runs_)) runs_.push_back(run);
    };
    add_run(record);
    std::ranges::for_each(record.merged, add_run);
    const auto renumber = [&](auto& items) {
      for (auto& item : items) item.run = numbers.at(static_cast<std::size_t>(item.run));
    };
    for (Benchmark& benchmark : record.benchmarks) {
      for (Cell& cell : benchmark.cells) {
        renumber(cell.recipes);
        renumber(cell.samples);
      }
    }
  }

  // The members of `build` that have namesakes in the part's build `name`.
  [[nodiscard]] Places namesakes(std::size_t build, const Record& record,
                                 const std::string& name) const {
    Places places;
    for (std::size_t at = 0; at < members_.size(); ++at) {
      if (members_[at].build != build) continue;
      for (const Executable& it : record.executables) {
        if (it.build == name && it.name == members_[at].executable.name) places[it.name] = at;
      }
    }
    return places;
  }

  [[nodiscard]] std::string why_apart(const Places& places, const Record& record) const {
    for (const Executable& it : record.executables) {
      if (!places.contains(it.name)) continue;
      std::string why = difference_between(members_[places.at(it.name)].executable, it);
      if (!why.empty()) return why;
    }
    std::vector<Twins> twins;
    for (const Benchmark& benchmark : record.benchmarks) {
      const auto known = benchmarks_.find(key_of(benchmark));
      if (known == benchmarks_.end()) continue;
      for (const Cell& cell : benchmark.cells) {
        if (!places.contains(cell.executable)) continue;
        const auto found = cells_.find({known->second, cell.depth, places.at(cell.executable)});
        if (found == cells_.end()) continue;
        twins.push_back(
            {&benchmark, &whole_.benchmarks[known->second].cells[found->second], &cell});
      }
    }
    return disagreement(twins);
  }

  // An executable has one baseline. Pooled with one whose baseline its own part lacks, it would
  // lose its ratios.
  [[nodiscard]] bool keeps_ratios(const Places& places, const Record& record,
                                  const Candidates& candidates) const {
    return std::ranges::all_of(record.executables, [&](const Executable& it) {
      if (it.baseline.empty() || !places.contains(it.name)) return true;
      const std::optional<std::size_t> baseline = members_[places.at(it.name)].baseline;
      return !baseline || std::ranges::any_of(candidates, [&](const auto& candidate) {
        return candidate.second.contains(members_[*baseline].build);
      });
    });
  }

  // The place of each of the part's builds, which is a new one unless it is pooled.
  Places place_builds(const Record& record, const std::string& label) {
    Candidates candidates;
    std::map<std::string, Build> fresh;
    for (const Executable& it : record.executables) {
      if (!fresh.try_emplace(it.build, Build{it.build, label}).second) continue;
      for (std::size_t build = 0; build < builds_.size(); ++build) {
        const Places places = namesakes(build, record, it.build);
        if (places.empty()) continue;
        const std::string why = why_apart(places, record);
        if (why.empty()) {
          candidates[it.build].insert(build);
        } else if (members_[places.begin()->second].executable.identity == it.identity) {
          fresh[it.build] = {it.build, label, why, build};
        }
      }
    }
    for (std::size_t dropped = 1; dropped > 0;) {
      dropped = 0;
      const Candidates before = candidates;
      for (auto& candidate : candidates) {
        dropped += std::erase_if(candidate.second, [&](std::size_t build) {
          return !keeps_ratios(namesakes(build, record, candidate.first), record, before);
        });
      }
    }
    Places places;
    for (const Executable& it : record.executables) {
      const std::set<std::size_t>& fit = candidates[it.build];
      if (places.try_emplace(it.build, fit.empty() ? builds_.size() : *fit.begin()).second &&
          fit.empty())
        builds_.push_back(fresh.at(it.build));
    }
    return places;
  }

  Places add_executables(const Record& record, const std::string& label) {
    Places places;
    const Places builds = place_builds(record, label);
    for (const auto& [name, build] : builds) places.merge(namesakes(build, record, name));
    const std::size_t known = members_.size();
    for (const Executable& it : record.executables) {
      if (places.try_emplace(it.name, members_.size()).second)
        members_.push_back({it, builds.at(it.build)});
    }
    for (std::size_t at = known; at < members_.size(); ++at) {
      const std::string& baseline = members_[at].executable.baseline;
      if (!baseline.empty()) members_[at].baseline = places.at(baseline);
    }
    return places;
  }

  void name_executables() {
    std::set<std::size_t> clashing;
    for (const Member& left : members_) {
      for (const Member& right : members_) {
        if (left.build != right.build && (left.executable.name == right.executable.name ||
                                          builds_[left.build].name == builds_[right.build].name))
          clashing.insert(left.build);
      }
    }
    const auto ending = [&](std::size_t build) {
      return clashing.contains(build) ? '@' + builds_[build].label : "";
    };
    UniqueNames build_names;
    for (std::size_t at = 0; at < builds_.size(); ++at)
      builds_[at].name = build_names.claim(builds_[at].name + ending(at));
    UniqueNames names;
    for (Member& member : members_) {
      member.executable.name = names.claim(member.executable.name + ending(member.build));
      member.executable.build = builds_[member.build].name;
    }
  }

  std::size_t place_of(Benchmark benchmark, const std::string& label) {
    const auto [found, is_new] =
        benchmarks_.try_emplace(key_of(benchmark), whole_.benchmarks.size());
    if (!is_new) return found->second;
    const std::string name = benchmark_names_.claim(benchmark.name);
    if (name != benchmark.name) {
      whole_.notes.push_back(fmt::format("{} is {}'s {}, whose code or GC setting differs.", name,
                                         label, benchmark.name));
    }
    whole_.benchmarks.emplace_back(std::move(benchmark)).name = name;
    return found->second;
  }

  void add_cell(const CellKey& key, Cell cell) {
    std::vector<Cell>& cells = whole_.benchmarks[std::get<0>(key)].cells;
    const auto [found, is_new] = cells_.try_emplace(key, cells.size());
    if (is_new) {
      cells.push_back(std::move(cell));
    } else {
      pool(cells[found->second], std::move(cell));
    }
  }

  Record whole_;
  std::vector<Run> runs_;
  std::vector<Build> builds_;
  std::vector<Member> members_;
  UniqueNames benchmark_names_;
  std::map<BenchmarkKey, std::size_t> benchmarks_;
  std::map<CellKey, std::size_t> cells_;
};

}  // namespace

Record merge(std::vector<SavedRecord> parts) {
  std::vector<SavedRecord> distinct;
  for (SavedRecord& part : parts) {
    const auto repeats = [&](const SavedRecord& it) {
      return it.record == part.record || holds(it.record, part.record);
    };
    if (std::ranges::none_of(distinct, repeats)) distinct.push_back(std::move(part));
  }
  if (distinct.size() == 1) return std::move(distinct.front().record);
  const std::vector<std::string> labels = file_labels(distinct);
  Merger merger;
  for (std::size_t at = 0; at < distinct.size(); ++at)
    merger.add(std::move(distinct[at].record), labels[at]);
  return merger.finish();
}

}  // namespace supercall
