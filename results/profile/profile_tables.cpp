#include "results/profile/profile_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>

#include "results/text/text.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

// People see the symbols below this share as one row.
constexpr double kSmallShare = 0.002;

std::string instruction_name(const std::string& name, bool specialized) {
  return specialized ? name : general_instruction(name);
}

// A JIT names each level's method by its line: "zjit::foo@-:152".
std::string symbol_name(const Origin& origin, bool specialized) {
  return specialized ? origin.symbol : origin.symbol.substr(0, origin.symbol.find("@-:"));
}

void add(std::optional<Weight>& total, const std::optional<Weight>& more) {
  if (!more) return;
  const Weight sum = total.value_or(Weight{});
  total = Weight{sum.samples + more->samples, sum.ns + more->ns};
}

ProfileRow sum_of(const std::vector<ProfileRow>& rows, std::string name) {
  ProfileRow sum{std::move(name)};
  for (const ProfileRow& row : rows) {
    if (row.count) sum.count = sum.count.value_or(0) + *row.count;
    if (row.share) sum.share = sum.share.value_or(0) + *row.share;
    add(sum.weight, row.weight);
  }
  return sum;
}

std::vector<ProfileRow> gather(const Profile& profile, bool specialized) {
  std::map<std::pair<std::string, std::string>, ProfileRow> rows;
  const auto row = [&](const std::string& name, const std::string& kind) -> ProfileRow& {
    return rows.try_emplace({name, kind}, ProfileRow{name, kind}).first->second;
  };
  InstructionCounts executions;
  for (const auto& [instruction, count] : profile.counts) {
    ProfileRow& its = row(instruction_name(instruction, specialized), "instruction");
    its.count = executions[its.name] += count * profile.calls;
    if (profile.by_instruction) its.weight = Weight{};
  }
  for (const auto& [origin, weight] : profile.weights) {
    if (origin.instruction.empty()) {
      add(row(symbol_name(origin, specialized), "symbol").weight, weight);
      continue;
    }
    const std::string name = instruction_name(origin.instruction, specialized);
    ProfileRow& its = specialized && !origin.path.empty() ? row(name + ": " + origin.path, "path")
                                                          : row(name, "instruction");
    add(its.weight, weight);
    if (const Weight sum = its.weight.value_or(Weight{});
        executions[name] > 0 && sum.samples >= kLeastSamples) {
      its.ns_per_execution = sum.ns / static_cast<double>(executions[name]);
    }
  }
  std::vector<ProfileRow> all;
  all.reserve(rows.size());
  for (auto& entry : rows) all.push_back(std::move(entry.second));
  return all;
}

std::string frame(std::string_view name) {
  std::string text = printable(name);
  std::ranges::replace(text, ';', ':');
  return ';' + text;
}

}  // namespace

std::vector<ProfileRow> profile_rows(const Profile& profile, bool specialized) {
  std::vector<ProfileRow> rows = gather(profile, specialized);
  const ProfileRow total = sum_of(rows, "");
  const double total_ns = total.weight.value_or(Weight{}).ns;
  for (ProfileRow& row : rows) {
    if (total_ns > 0) {
      if (row.weight) row.share = row.weight->ns / total_ns;
    } else if (row.count && total.count) {
      row.share = static_cast<double>(*row.count) / static_cast<double>(*total.count);
    }
  }
  std::ranges::sort(rows, {}, [](const ProfileRow& row) {
    return std::tuple(-row.weight.value_or(Weight{}).ns, -row.count.value_or(0),
                      std::string_view(row.name));
  });
  return rows;
}

Table profile_data(const std::vector<ProfileRow>& rows) {
  Table table{.columns = {{"name"},
                          {"count"},
                          {"samples"},
                          {"seconds"},
                          {"ns_per_execution"},
                          {"share"},
                          {"kind"}}};
  // All of a count's digits matter.
  const auto exact = [](std::int64_t count) {
    return Field{.text = std::to_string(count), .number = static_cast<double>(count)};
  };
  for (const ProfileRow& row : rows) {
    table.rows.push_back({{row.name},
                          row.count ? exact(*row.count) : Field{},
                          row.weight ? exact(row.weight->samples) : Field{},
                          row.weight ? Field::of(row.weight->ns / 1e9) : Field{},
                          Field::of(row.ns_per_execution),
                          Field::of(row.share),
                          {row.kind}});
  }
  return table;
}

Table profile_table(const std::vector<ProfileRow>& rows) {
  std::vector<ProfileRow> shown;
  std::vector<ProfileRow> small;
  for (const ProfileRow& row : rows) {
    (row.kind == "symbol" && row.share < kSmallShare ? small : shown).push_back(row);
  }
  if (!small.empty()) {
    shown.push_back(sum_of(small, '(' + counted(small.size(), "more symbol") + ')'));
  }
  const ProfileRow total = shown.emplace_back(sum_of(rows, "total"));
  Table table{.rows = std::vector<std::vector<Field>>(shown.size())};
  const auto column = [&](Column heading, auto text_of) {
    heading.attached = true;
    table.columns.push_back(std::move(heading));
    for (std::size_t at = 0; at < shown.size(); ++at)
      table.rows[at].push_back({text_of(shown[at])});
  };
  using Shown = const ProfileRow&;
  column({total.weight ? "instruction or symbol" : "instruction", true},
         [](Shown row) { return row.name; });
  if (total.count) {
    column({"count"}, [](Shown row) { return row.count ? std::to_string(*row.count) : ""; });
  }
  if (total.weight) {
    column({"samples"},
           [](Shown row) { return row.weight ? std::to_string(row.weight->samples) : ""; });
    column({"time"}, [](Shown row) {
      return row.weight && row.weight->samples > 0 ? format_nanoseconds(row.weight->ns) : "";
    });
  }
  if (std::ranges::any_of(rows, [](Shown row) { return row.ns_per_execution.has_value(); })) {
    column({"per execution"}, [](Shown row) {
      return row.ns_per_execution ? format_nanoseconds(*row.ns_per_execution) : "";
    });
    table.notes.push_back(
        fmt::format("A time per execution is blank below {} samples.", kLeastSamples));
  }
  column({"share"},
         [](Shown row) { return row.share ? fmt::format("{:.1f}%", 100 * *row.share) : ""; });
  return table;
}

std::string folded_stacks(const Profile& profile, const std::string& root, bool specialized) {
  std::map<std::string, std::int64_t> stacks;
  for (const auto& [origin, weight] : profile.weights) {
    std::string stack = origin.instruction.empty()
                            ? frame(origin.library) + frame(symbol_name(origin, specialized))
                            : frame(instruction_name(origin.instruction, specialized));
    for (const std::string_view step : split(origin.path, ':')) {
      if (!step.empty()) stack += frame(trim(step));
    }
    stacks[stack] += weight.samples;
  }
  if (profile.weights.empty()) {
    for (const auto& [instruction, count] : profile.counts) {
      stacks[frame(instruction_name(instruction, specialized))] += count;
    }
  }
  std::string text;
  for (const auto& [stack, weight] : stacks) text += fmt::format("{}{} {}\n", root, stack, weight);
  return text;
}

}  // namespace supercall
