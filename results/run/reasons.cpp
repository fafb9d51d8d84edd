#include "results/run/reasons.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "results/model/counter_families.hpp"
#include "results/table/document.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

constexpr std::string_view kUncategorized = "send_fallback_uncategorized";

// ZJIT's reasons that another family breaks down, and that family's prefix.
constexpr auto kDetails = std::to_array<std::pair<std::string_view, std::string_view>>({
    {kUncategorized, "uncategorized_fallback_yarv_insn_"},
    {"send_fallback_one_or_more_complex_arg_pass", "complex_arg_pass_"},
    {"send_fallback_send_not_optimized_method_type", "unspecialized_send_def_type_"},
    {"send_fallback_send_without_block_not_optimized_method_type",
     "unspecialized_send_without_block_def_type_"},
    {"send_fallback_super_not_optimized_method_type", "unspecialized_super_def_type_"},
    {"exit_compile_error", "compile_error_"},
    {"exit_unhandled_yarv_insn", "unhandled_yarv_insn_"},
    {"exit_unhandled_hir_insn", "unhandled_hir_insn_"},
});

struct Reason {
  std::string text;
  double count = 0;
  const CounterFamily* family = nullptr;
};

// Adds the commonest of its details.
Reason explained(Reason reason, const JitCounters& counters) {
  const auto* details =
      std::ranges::find(kDetails, reason.text, &decltype(kDetails)::value_type::first);
  if (details == kDetails.end()) return reason;
  Reason detail;
  for (const auto& [key, count] : counters.values) {
    if (!key.starts_with(details->second)) continue;
    // Of equal counts, the one about super is what the reader is after.
    if (count > detail.count || (count == detail.count && key.find("super") != std::string::npos)) {
      detail = {key.substr(details->second.size()), count};
    }
  }
  if (detail.count == 0) return reason;
  if (reason.text == kUncategorized) {
    return {detail.text + " is not specialised", detail.count, reason.family};
  }
  reason.text += fmt::format(" ({})", detail.text);
  return reason;
}

bool is_rare(double count, const JitCounters& counters) {
  return count < static_cast<double>(counters.calls) / 100;
}

std::string how_often(double count, std::string_view noun, const JitCounters& counters) {
  const bool rare = is_rare(count, counters);
  const double figure = rare ? count : count / static_cast<double>(counters.calls);
  return fmt::format(
      "{} {}{} {}", figure == std::trunc(figure) ? Field::of(figure).text : three_digits(figure),
      noun, figure == 1 ? "" : "s", rare ? fmt::format("in {} calls", counters.calls) : "per call");
}

// Of the invalidations, or of all the other mishaps.
Reason commonest(std::string_view jit, const JitCounters& counters, bool invalidations) {
  Reason main;
  for (const auto& [key, count] : counters.values) {
    const CounterFamily& family = family_of(jit, key);
    if (family.mishap == Mishap::none || count <= 0 ||
        (family.mishap == Mishap::invalidation) != invalidations)
      continue;
    Reason reason = explained({key, count, &family}, counters);
    if (reason.count > main.count || (reason.count == main.count && &family < main.family)) {
      main = std::move(reason);
    }
  }
  return main;
}

MainReason fallback(std::string_view jit, const JitCounters& counters) {
  const Reason main = commonest(jit, counters, false);
  if (main.family == nullptr) return {};
  constexpr std::array kNouns{"", "dynamic send", "dynamic ivar lookup", "side exit"};
  // ZJIT counts no invalidations, only the exits that they leave in its code.
  const bool invalidated = main.text.starts_with("exit_patchpoint_");
  return {main.text, fmt::format("{}{}, {}", main.text, invalidated ? " (invalidated code)" : "",
                                 how_often(main.count,
                                           kNouns.at(static_cast<std::size_t>(main.family->mishap)),
                                           counters))};
}

}  // namespace

MainReason main_reason(std::string_view jit, const JitCounters& counters) {
  const auto count_of = [&](const char* key) {
    const auto found = counters.values.find(key);
    return found == counters.values.end() ? 0 : found->second;
  };
  const Reason invalidation = commonest(jit, counters, true);
  const double invalidations = std::max(invalidation.count, count_of("invalidation_count"));
  const double compilations =
      std::max(count_of("compiled_block_count"), count_of("compiled_iseq_count"));
  MainReason churn;
  if (invalidations > 0) {
    churn.cause = invalidation.count > 0 ? invalidation.text : "code is invalidated";
    churn.text = churn.cause + ", " + how_often(invalidations, "invalidation", counters);
  }
  if (compilations > 0) {
    if (churn.cause.empty()) churn.text = churn.cause = "code keeps being compiled";
    churn.text += ", " + how_often(compilations, "recompilation", counters);
  }
  MainReason first = churn;
  MainReason second = fallback(jit, counters);
  if (!second.cause.empty() && is_rare(std::max(invalidations, compilations), counters))
    std::swap(first, second);
  if (first.cause.empty()) return {"", "no fallback, exit or invalidation"};
  if (!second.cause.empty()) first.text += "; " + second.text;
  return first;
}

}  // namespace supercall
