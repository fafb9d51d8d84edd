#pragma once

#include <optional>
#include <string>
#include <vector>

#include "results/profile/profile.hpp"
#include "results/table/document.hpp"

namespace supercall {

// With fewer, a time per execution would have a standard error of more than a fifth.
constexpr std::int64_t kLeastSamples = 25;

struct ProfileRow {
  std::string name;
  // "instruction", "path" or "symbol".
  std::string kind;
  std::optional<std::int64_t> count;
  // Empty where samples cannot be told to belong here.
  std::optional<Weight> weight;
  std::optional<double> ns_per_execution;
  // Of the time, or of the counts if there are no samples at all.
  std::optional<double> share;
};

// By time, then count, then name.
std::vector<ProfileRow> profile_rows(const Profile& profile, bool specialized);

// For programs, and for people.
Table profile_data(const std::vector<ProfileRow>& rows);
Table profile_table(const std::vector<ProfileRow>& rows);

// Lines of "ROOT;INSTRUCTION;PATH... N" and "ROOT;LIBRARY;SYMBOL N", where N is samples, or
// executions if there are no samples.
std::string folded_stacks(const Profile& profile, const std::string& root, bool specialized);

}  // namespace supercall
