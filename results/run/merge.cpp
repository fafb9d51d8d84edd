#include "results/run/merge.hpp"

#include <algorithm>
#include <iterator>
#include <tuple>

#include "results/text/names.hpp"

namespace supercall {
namespace {

bool is_older(const Run& left, const Run& right) {
  return std::tie(left.started, left.id) < std::tie(right.started, right.id);
}

// What the command puts in the environment, as in `env RUBYOPT=--yjit ruby`.
std::vector<std::string> variables_set(std::vector<std::string> command) {
  std::erase_if(command, [](const std::string& word) {
    return word.starts_with('-') || word.find('=') == std::string::npos;
  });
  return command;
}

bool can_pool(const Executable& left, const Executable& right) {
  return !left.identity.empty() &&
         std::tie(left.name, left.identity, left.mode, left.flags, left.machine) ==
             std::tie(right.name, right.identity, right.mode, right.flags, right.machine) &&
         variables_set(left.command) == variables_set(right.command);
}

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
  std::ranges::move(from.recipes, std::back_inserter(into.recipes));
  std::ranges::move(from.samples, std::back_inserter(into.samples));
}

// A run can come in several of the records.
void keep_one_each(auto& items, auto key) {
  std::ranges::sort(items, {}, key);
  items.erase(std::ranges::unique(items, {}, key).begin(), items.end());
}

class Merger {
 public:
  explicit Merger(std::vector<Run> runs) : runs_(std::move(runs)) {}

  void add(Record record) {
    whole_.precision =
        whole_.precision == 0 ? record.precision : std::min(whole_.precision, record.precision);
    for (const std::string& note : record.notes) add_note(whole_.notes, note);
    for (const std::string& error : record.errors) add_note(whole_.errors, error);
    std::vector<int> run_numbers{number_of(record)};
    for (const Run& run : record.merged) run_numbers.push_back(number_of(run));
    const std::map<std::string, std::string> names = add_executables(record);
    for (Benchmark& benchmark : record.benchmarks) {
      std::vector<Cell> cells = std::move(benchmark.cells);
      const std::size_t at = place_of(std::move(benchmark));
      for (Cell& cell : cells) {
        cell.executable = names.at(cell.executable);
        const auto renumber = [&](int& run) {
          run = run_numbers.at(static_cast<std::size_t>(run));
        };
        for (Recipe& recipe : cell.recipes) renumber(recipe.run);
        for (Sample& sample : cell.samples) renumber(sample.run);
        add_cell(at, std::move(cell));
      }
    }
  }

  Record finish() {
    static_cast<Run&>(whole_) = runs_.front();
    whole_.merged.assign(runs_.begin() + 1, runs_.end());
    const auto key = [](const Sample& sample) { return std::pair(sample.run, sample.round); };
    for (Benchmark& benchmark : whole_.benchmarks) {
      for (Cell& cell : benchmark.cells) {
        keep_one_each(cell.recipes, &Recipe::run);
        keep_one_each(cell.samples, key);
      }
    }
    return std::move(whole_);
  }

 private:
  [[nodiscard]] int number_of(const Run& run) const {
    return static_cast<int>(std::ranges::lower_bound(runs_, run, is_older) - runs_.begin());
  }

  // An executable has one baseline, so it joins only one whose baseline its own record has too.
  [[nodiscard]] bool can_join(std::size_t at, const Executable& executable,
                              const Record& record) const {
    if (!can_pool(executable, originals_[at])) return false;
    const std::vector<Executable>& all = whole_.executables;
    const auto baseline = std::ranges::find(all, all[at].baseline, &Executable::name);
    if (executable.baseline.empty() || baseline == all.end()) return true;
    const Executable& original = originals_[static_cast<std::size_t>(baseline - all.begin())];
    return std::ranges::any_of(record.executables,
                               [&](const Executable& it) { return can_pool(it, original); });
  }

  // Returns each executable's name in the whole.
  std::map<std::string, std::string> add_executables(const Record& record) {
    std::map<std::string, std::string> names;
    const std::size_t known = whole_.executables.size();
    for (const Executable& executable : record.executables) {
      std::size_t at = 0;
      while (at < known && !can_join(at, executable, record)) ++at;
      if (at == known) {
        at = originals_.size();
        const bool namesake_elsewhere = std::ranges::any_of(originals_, [&](const auto& other) {
          return other.name == executable.name && other.machine != executable.machine;
        });
        originals_.push_back(executable);
        Executable& added = whole_.executables.emplace_back(executable);
        added.name = executable_names_.claim(
            executable.name + (namesake_elsewhere ? '@' + executable.machine.hostname : ""));
        added.build += added.name.substr(executable.name.size());
      }
      names[executable.name] = whole_.executables[at].name;
    }
    for (std::size_t at = known; at < whole_.executables.size(); ++at) {
      std::string& baseline = whole_.executables[at].baseline;
      if (!baseline.empty()) baseline = names.at(baseline);
    }
    return names;
  }

  std::size_t place_of(Benchmark benchmark) {
    const auto [found, is_new] = benchmarks_.try_emplace(
        {benchmark.name, benchmark.source, benchmark.gc_off}, whole_.benchmarks.size());
    if (is_new) {
      benchmark.name = benchmark_names_.claim(benchmark.name);
      whole_.benchmarks.push_back(std::move(benchmark));
    }
    return found->second;
  }

  void add_cell(std::size_t benchmark, Cell cell) {
    std::vector<Cell>& cells = whole_.benchmarks[benchmark].cells;
    const auto [found, is_new] =
        cells_.try_emplace({benchmark, cell.depth, cell.executable}, cells.size());
    if (is_new) {
      cells.push_back(std::move(cell));
    } else {
      pool(cells[found->second], std::move(cell));
    }
  }

  std::vector<Run> runs_;
  Record whole_;
  // The executables of the whole, under the names that they came with.
  std::vector<Executable> originals_;
  UniqueNames executable_names_;
  UniqueNames benchmark_names_;
  std::map<std::tuple<std::string, std::string, bool>, std::size_t> benchmarks_;
  std::map<std::tuple<std::size_t, std::optional<int>, std::string>, std::size_t> cells_;
};

}  // namespace

Record merge(std::vector<Record> records) {
  std::ranges::sort(records, [](const Record& left, const Record& right) {
    if (is_older(left, right) || is_older(right, left)) return is_older(left, right);
    return std::ranges::lexicographical_compare(left.merged, right.merged, is_older);
  });
  records.erase(std::ranges::unique(records).begin(), records.end());
  if (records.size() == 1) return std::move(records.front());

  std::vector<Run> runs;
  for (const Record& record : records) {
    runs.push_back(static_cast<const Run&>(record));
    runs.insert(runs.end(), record.merged.begin(), record.merged.end());
  }
  std::ranges::sort(runs, is_older);
  runs.erase(std::ranges::unique(runs).begin(), runs.end());

  Merger merger(std::move(runs));
  for (Record& record : records) merger.add(std::move(record));
  return merger.finish();
}

}  // namespace supercall
