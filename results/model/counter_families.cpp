#include "results/model/counter_families.hpp"

#include <algorithm>
#include <array>
#include <unordered_map>
#include <vector>

#include "results/text/text.hpp"

namespace supercall {
namespace {

using enum Mishap;

// A counter belongs to the first whose prefix it has. Of two reasons with equal counts the earlier
// is the main one, so those that say more come first.
constexpr auto kFamilies = std::to_array<CounterFamily>({
    {.title = "send counters, with their share of the build's own sends", .id = kSendFamily},
    {.title = "summary counters", .id = kSummaryFamily},
    {"zjit", "not_inlined_cfuncs_", "C methods not inlined"},
    {"zjit", "ccall_", "C functions called from JIT code"},
    {"zjit", "unspecialized_send_def_type_", "method types not specialised, with a block"},
    {"zjit", "unspecialized_send_without_block_def_type_", "method types not specialised"},
    {"zjit", "unspecialized_super_def_type_", "method types not specialised for super"},
    {"zjit", "uncategorized_fallback_yarv_insn_",
     "instructions that fall back for no listed reason"},
    {"zjit", "send_fallback_", "send fallback reasons", dynamic_send},
    {"zjit", "setivar_fallback_", "setivar fallback reasons", dynamic_access},
    {"zjit", "getivar_fallback_", "getivar fallback reasons", dynamic_access},
    {"zjit", "definedivar_fallback_", "definedivar fallback reasons", dynamic_access},
    {"zjit", "invokeblock_handler_", "block handlers at invokeblock"},
    {"zjit", "getblockparamproxy_handler_", "block handlers at getblockparamproxy"},
    {"zjit", "complex_arg_pass_", "complex arguments and parameters"},
    {"zjit", "compile_error_", "compile errors"},
    {"zjit", "compile_hir_", "time in HIR passes"},
    {"zjit", "unhandled_yarv_insn_", "unhandled YARV instructions"},
    {"zjit", "unhandled_hir_insn_", "unhandled HIR instructions"},
    {"zjit", "exit_", "side exit reasons", side_exit},
    {"zjit", "not_annotated_cfuncs_", "C methods not annotated"},
    {"yjit", "invokesuper_", "super fallback reasons", dynamic_send},
    {"yjit", "send_", "send fallback reasons", dynamic_send},
    {"yjit", "invokeblock_", "invokeblock fallback reasons", dynamic_send},
    {"yjit", "guard_", "failed guards", side_exit},
    {"yjit", "gbpp_", "getblockparamproxy exit reasons", side_exit},
    {"rjit", "invokesuper_", "super exit reasons", side_exit},
    {"rjit", "send_", "send exit reasons", side_exit},
    {"rjit", "invokeblock_", "invokeblock exit reasons", side_exit},
    {"rjit", "getblockpp_", "getblockparamproxy exit reasons", side_exit},
    {"yjit rjit", "getivar_", "getivar slow paths"},
    {"yjit rjit", "setivar_", "setivar slow paths"},
    {"yjit rjit", "exit_", "side exits, by instruction", side_exit},
    {"yjit", "invalidate_", "invalidation reasons", invalidation},
    {"yjit", "cfunc_calls_", "C methods called"},
    {"yjit", "iseq_calls_", "Ruby methods called"},
    {.title = "other counters", .id = "other"},
});

constexpr std::string_view kSendCounters = R"(
  send_count dynamic_send_count optimized_send_count iseq_optimized_send_count
  inline_cfunc_optimized_send_count inline_iseq_optimized_send_count
  non_variadic_cfunc_optimized_send_count variadic_cfunc_optimized_send_count
  dynamic_setivar_count dynamic_getivar_count dynamic_definedivar_count

  num_send num_send_known_class num_send_polymorphic num_send_dynamic num_send_cfunc
  num_send_cfunc_inline num_send_iseq num_send_iseq_leaf num_send_iseq_inline)";

constexpr std::string_view kSummaryCounters = R"(
  compiled_iseq_count failed_iseq_count guard_type_count guard_shape_count side_exit_count
  compile_time_ns compile_lir_time_ns compile_side_exit_time_ns profile_time_ns gc_time_ns
  invalidation_time_ns code_region_bytes zjit_alloc_bytes total_mem_bytes side_exit_size
  vm_write_pc_count vm_write_sp_count vm_write_locals_count vm_write_stack_count
  vm_write_to_parent_iseq_local_count vm_read_from_parent_iseq_local_count
  total_insn_count vm_insn_count zjit_insn_count ratio_in_zjit

  compiled_iseq_entry compiled_block_count compiled_branch_count compilation_failure
  invalidation_count code_gc_count total_exit_count leave_interp_return yjit_active_ns
  inline_code_size outlined_code_size code_region_size yjit_alloc_size
  total_insns_count vm_insns_count yjit_insns_count ratio_in_yjit avg_len_in_yjit

  rjit_insns_count ratio_in_rjit)";

const std::unordered_map<std::string_view, const CounterFamily*>& standard_counters() {
  static const auto families = [] {
    std::unordered_map<std::string_view, const CounterFamily*> all;
    for (const std::string_view key : words(kSendCounters)) all[key] = &kFamilies.at(0);
    for (const std::string_view key : words(kSummaryCounters)) all[key] = &kFamilies.at(1);
    return all;
  }();
  return families;
}

}  // namespace

bool is_standard_counter(std::string_view key) { return standard_counters().contains(key); }

const CounterFamily& family_of(std::string_view jit, std::string_view key) {
  if (is_standard_counter(key)) return *standard_counters().at(key);
  return *std::find_if(kFamilies.begin() + 2, kFamilies.end() - 1, [&](const CounterFamily& it) {
    return key.starts_with(it.prefix) && it.jits.find(jit) != std::string_view::npos;
  });
}

CounterUnit unit_of(const CounterFamily& family, std::string_view key) {
  // The rest of such a key is a method's or an instruction's name, as in exit_opt_size.
  if (!family.prefix.empty() && family.prefix != "compile_hir_") return CounterUnit::count;
  if (key.ends_with("_ns")) return CounterUnit::nanoseconds;
  if (key.ends_with("_bytes") || key.ends_with("_size")) return CounterUnit::bytes;
  if (key.starts_with("ratio_in_")) return CounterUnit::percent;
  return key.starts_with("avg_") ? CounterUnit::average : CounterUnit::count;
}

}  // namespace supercall
