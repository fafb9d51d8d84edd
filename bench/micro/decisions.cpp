#include <benchmark/benchmark.h>
#include <fmt/format.h>

#include "results/trace/decision_logs.hpp"

namespace supercall {
namespace {

// One method's part of each log; {0} is its number.
constexpr std::string_view kJsc = "[InlineCall][DFG] Callee: foo{0}#EbZ4xL -> Caller: bar#A1WQl4\n";
constexpr std::string_view kZjit = R"(Optimized HIR:
fn foo@/app/a.rb:{0}:
bb2(v12:BasicObject):
  v10:Fixnum[1] = Const Value(1)
  PatchPoint MethodRedefined(C{0}@0x7f2660da05b0, foo@0xa0b1, cme:0x7f2660d89360)
  v102:HeapObject[class_exact:C{0}] = GuardType v43, HeapObject[class_exact:C{0}]
  v103:BasicObject = SendWithoutBlockDirect v102, :foo (0x7ffdb5f67148), v59, v61
  CheckInterrupts
  Return v103

)";
constexpr std::string_view kYjit =
    "1767225600.000001: foo@/app/a.rb:{0} (index: 0)\n7f2a779bf01d 4 [JIT] putself\n"
    "7f2a779bf021 2b [JIT] gen_send_iseq: gen_push_frame\n";
constexpr std::string_view kMjit = "JIT success (46.2ms): foo@/app/a.rb:{0} -> /tmp/p1u{0}.c\n";

Decisions read_jsc(std::string_view log, std::string_view /*only_file*/) {
  return jsc_decisions(log);
}

void read_and_diff(benchmark::State& state, Decisions (*read)(std::string_view, std::string_view),
                   std::string_view method) {
  std::string log;
  for (int at = 0; at < state.range(0); ++at) log += fmt::format(fmt::runtime(method), at);
  for ([[maybe_unused]] const auto turn : state) {
    benchmark::DoNotOptimize(diff_decisions(read(log, ""), read(log, "")));
  }
  state.SetBytesProcessed(state.iterations() * 2 * std::ssize(log));
  state.SetComplexityN(state.range(0));
}

constexpr auto kSizes = [](auto* it) {
  it->RangeMultiplier(10)->Range(1'000, 100'000)->Unit(benchmark::kMillisecond)->Complexity();
};

BENCHMARK_CAPTURE(read_and_diff, jsc, read_jsc, kJsc)->Apply(kSizes);
BENCHMARK_CAPTURE(read_and_diff, zjit, zjit_decisions, kZjit)->Apply(kSizes);
BENCHMARK_CAPTURE(read_and_diff, yjit, yjit_decisions, kYjit)->Apply(kSizes);
BENCHMARK_CAPTURE(read_and_diff, mjit, mjit_decisions, kMjit)->Apply(kSizes);

}  // namespace
}  // namespace supercall
