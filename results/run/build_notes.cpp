#include "results/run/build_notes.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "results/table/fields.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

constexpr std::size_t kFlagsNamed = 3;

std::string describe(const Machine& machine) {
  return machine.cpu.empty() ? machine.hostname
                             : fmt::format("{} ({})", machine.hostname, machine.cpu);
}

// "x86_64-conda-linux-gnu-cc (conda-forge gcc 14.3.0-16) 14.3.0" is "conda-forge gcc 14.3.0-16".
std::string compiler_name(const std::string& message) {
  const std::size_t open = message.find(" (");
  const std::size_t close = message.find(')', open);
  const bool in_brackets = close != std::string::npos && message.find(' ') == open;
  if (!in_brackets) return message;
  const std::string maker = message.substr(open + 2, close - open - 2);
  return maker.find("gcc") == std::string::npos ? message : maker;
}

std::string how_compiled(const Executable& build, const Executable& other) {
  std::vector<std::string> parts;
  if (build.compiler != other.compiler) parts.push_back(compiler_name(build.compiler));
  for (const std::string& flag : build.compiler_flags) {
    if (std::ranges::count(other.compiler_flags, flag) == 0) parts.push_back(flag);
  }
  return parts.empty() ? "" : fmt::format("{} with {}", build.build, listed(parts, kFlagsNamed));
}

void add_compiler_note(std::vector<std::string>& notes, const Executable& subject,
                       const Executable& baseline) {
  if (subject.compiler.empty() || baseline.compiler.empty()) return;
  std::vector<std::string> sides{how_compiled(subject, baseline), how_compiled(baseline, subject)};
  std::erase(sides, "");
  if (sides.empty()) return;
  add_note(notes, fmt::format("{} and {} were compiled differently: {}.", subject.build,
                              baseline.build, fmt::join(sides, "; ")));
}

}  // namespace

std::vector<std::string> describe_builds(const Record& record) {
  std::set<std::string_view> ran;
  for (const Benchmark& benchmark : record.benchmarks) {
    for (const Cell& cell : benchmark.cells) {
      if (cell.failure.empty()) ran.insert(cell.executable);
    }
  }
  std::vector<std::string> lines;
  for (const Executable& executable : record.executables) {
    if (executable.description.empty()) continue;
    const bool elsewhere = executable.machine != record.machine;
    lines.push_back(
        fmt::format("{}: {}{}", executable.name,
                    ran.contains(executable.name) ? describe(executable) : executable.description,
                    elsewhere ? ", at " + describe(executable.machine) : ""));
  }
  return lines;
}

std::vector<std::string> build_notes(const Analysis& analysis) {
  const Record& record = *analysis.record;
  std::vector<std::string> notes;
  for (std::size_t at = 0; at < analysis.pairings().size(); ++at) {
    const Pairing& pairing = analysis.pairings()[at];
    bool compared = false;
    bool unpaired = false;
    bool other_pace = false;
    for_each_row(analysis, [&](const Benchmark&, const Row& row) {
      compared |= row.comparisons[at].verdict != Verdict::none;
      unpaired |= !row.comparisons[at].paired;
      other_pace |= row.comparisons[at].machine != 0;
    });
    if (!compared) continue;
    const Executable& subject = record.executables[pairing.subject];
    const Executable& baseline = record.executables[pairing.baseline];
    add_compiler_note(notes, subject, baseline);
    if (subject.machine != baseline.machine) {
      notes.push_back(fmt::format("{} is a ratio across machines: {} and {}.",
                                  pairing_name(record, pairing), describe(subject.machine),
                                  describe(baseline.machine)));
    }
    const std::string sides = pairing.within_build ? subject.name + " and " + baseline.name
                                                   : subject.build + " and " + baseline.build;
    if (unpaired) {
      add_note(notes,
               sides +
                   " come from separate runs, so the machine's drift is in the ratios. One run "
                   "of both is surer.");
    }
    if (other_pace) {
      add_note(notes,
               sides + " ran at different speeds of the machine, which widens the intervals.");
    }
  }
  return notes;
}

}  // namespace supercall
