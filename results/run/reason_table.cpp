#include "results/run/reason_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "results/model/counter_families.hpp"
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

std::string how_often(const Reason& reason, std::int64_t calls) {
  constexpr std::array kNouns{"", "dynamic send", "dynamic ivar lookup", "side exit"};
  const bool rare = reason.count < static_cast<double>(calls) / 100;
  const double figure = rare ? reason.count : reason.count / static_cast<double>(calls);
  return fmt::format("{} {}{} {}",
                     figure == std::trunc(figure) ? Field::of(figure).text : three_digits(figure),
                     kNouns.at(static_cast<std::size_t>(reason.family->mishap)),
                     figure == 1 ? "" : "s", rare ? fmt::format("in {} calls", calls) : "per call");
}

Field reason_field(const Executable& executable, const std::optional<Cost>& cost) {
  if (!cost || !cost->cell->jit_counters) return {"-"};
  if (cost->status == Status::not_compiled) return {"the loop was not compiled", Tone::doubtful};
  return {main_reason(executable.mode, *cost->cell->jit_counters)};
}

// Adds a column for each executable that has counters.
Table with_reasons(const Record& record, const Section& section, std::string title) {
  Table table = section.table(std::move(title));
  for (std::size_t at = 0; at < record.executables.size(); ++at) {
    const bool counted = std::ranges::any_of(section.rows, [&](const LabelledRow& labelled) {
      const std::optional<Cost>& cost = labelled.row->costs[at];
      return cost && cost->cell->jit_counters;
    });
    if (!counted) continue;
    table.columns.push_back({record.executables[at].name, true});
    for (std::size_t row = 0; row < section.rows.size(); ++row) {
      table.rows[row].push_back(
          reason_field(record.executables[at], section.rows[row].row->costs[at]));
    }
  }
  return table.columns.size() > 1 ? table : Table{};
}

}  // namespace

std::string main_reason(std::string_view jit, const JitCounters& counters) {
  Reason main;
  for (const auto& [key, count] : counters.values) {
    const CounterFamily& family = family_of(jit, key);
    if (family.mishap == Mishap::none || count <= 0) continue;
    Reason reason = explained({key, count, &family}, counters);
    if (reason.count > main.count || (reason.count == main.count && &family < main.family)) {
      main = std::move(reason);
    }
  }
  if (main.family == nullptr) return "no fallback or exit";
  return fmt::format("{}, {}", main.text, how_often(main, counters.calls));
}

Table reason_table(const Analysis& analysis, const Section& section) {
  return with_reasons(*analysis.record, section, "main fallback or exit reason");
}

Table reason_summary(const Analysis& analysis) {
  Section shapes{.key = {"shape", true}};
  for (std::size_t shape = 0; shape < analysis.benchmarks.size(); ++shape) {
    const Row& deepest = analysis.benchmarks[shape].back();
    if (deepest.depth) shapes.rows.push_back({analysis.record->benchmarks[shape].name, &deepest});
  }
  return with_reasons(*analysis.record, shapes,
                      "summary: each shape's main fallback or exit reason at its deepest depth");
}

}  // namespace supercall
