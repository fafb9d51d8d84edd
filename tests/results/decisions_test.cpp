#include "results/trace/decision_logs.hpp"
#include "results/trace/decision_tables.hpp"
#include "tests/support/catch.hpp"

namespace supercall {
namespace {

using Lines = std::vector<std::string>;

Lines lines_of(const Decisions& decisions) {
  Lines lines;
  for (const auto& [decision, count] : decisions) {
    lines.push_back(std::to_string(count) + ' ' + decision.category + ' ' + decision.text);
  }
  return lines;
}

constexpr std::string_view kHir = R"(half a lineOptimized HIR:
fn v1@/opt/me@work/lib/a.rb:7:
bb2(v12:BasicObject):
  PatchPoint MethodRedefined(Integer@0x7f26, -@@0x2d, cme:0x7f2683d18)
  v129:Fixnum = GuardType v44, Fixnum
  IncrCounter inline_cfunc_optimized_send_count
  v106:HeapObject = GuardType v42, HeapObject[class_exact*:Object@VALUE(0x7f267be7f010)]
  v103:BasicObject = SendWithoutBlockDirect v102, :v2 (0x7ffdb5f67148), v59, v61
  v140:BasicObject = CCallWithFrame v92, :Array#to0xf@0x7ffdb5f67158, block=0x7ffdb5f67118
  v34:BasicObject = InvokeSuper v12, 0x7ffdb5f67148, v42 # SendFallbackReason: Uncategorized(invokesuper)
  Return v34

the test's own output
  GuardDuty at noon
)";

constexpr std::string_view kYjit = R"(YJIT perf map: /tmp/perf-1.map
1767225600.000001: <main>@./chain.rb:9 (index: 0)
7f00 4 [JIT] putself
note: 1767225600.000002: foo@./chain.rb:2 (index: 3, chain_depth: 1)
7f04 4 [JIT] gen_send_iseq
7f08 4 [JIT] gen_send_iseq
1767225600.000003: foo@./chain.rb:2 (index: 5)
7f0c 4 [JIT] gen_send_iseq
1767225600.000004: each@<internal:array>:222 (index: 0)
7f10 4 [JIT] leave
)";

constexpr std::string_view kMjit = R"(JIT inline: one@/x/m.rb:3 => two@/x/m.rb:4
JIT success (46.2ms): two@/x/m.rb:4 -> /tmp/_ruby_mjit_p1u0.c
JIT recompile: two@/x/m.rb:4
JIT compaction (9.1ms): Compacted 10 methods /tmp/a.c -> /tmp/a.so
Successful MJIT finish
)";

}  // namespace

TEST_CASE("decisions of jsc are its tagged lines") {
  const Decisions decisions = jsc_decisions(
      "[Inline][DFG] a -> b\r\n[Inline][DFG] a -> b\n[1,2]\n[open][\n[][DFG] x\n"
      "[Unroll][FTL][Full] at 0x7f00 of f");
  CHECK(lines_of(decisions) == Lines{"2 Inline a -> b", "1 Unroll [Full] at  of f"});
  CHECK(decisions.begin()->first.tier == "DFG");
}

TEST_CASE("decisions of ZJIT lose their addresses and values but not their names") {
  CHECK(lines_of(zjit_decisions(kHir)) ==
        Lines{"1 Compiled v1@a.rb:7", "1 DirectSend v1@a.rb:7: CCallWithFrame :Array#to0xf",
              "1 DirectSend v1@a.rb:7: SendWithoutBlockDirect :v2",
              "1 Fallback v1@a.rb:7: InvokeSuper: Uncategorized(invokesuper)",
              "1 Guard v1@a.rb:7: GuardType Fixnum",
              "1 Guard v1@a.rb:7: GuardType HeapObject[class_exact*:Object]",
              "1 InlinedSend v1@a.rb:7: Integer#-@",
              "1 PatchPoint v1@a.rb:7: MethodRedefined(Integer, -@)"});
  CHECK(zjit_decisions(kHir, "chain.rb").empty());
}

TEST_CASE("decisions of YJIT count a code path once in each block") {
  CHECK(lines_of(yjit_decisions(kYjit, "chain.rb")) ==
        Lines{"1 Block foo@chain.rb:2: index: 3, chain_depth: 1",
              "1 Block foo@chain.rb:2: index: 5", "2 CodePath foo@chain.rb:2: gen_send_iseq"});
  CHECK(yjit_decisions(kYjit).size() == 7);
}

TEST_CASE("decisions of MJIT lose their times and temporary files") {
  CHECK(lines_of(mjit_decisions(kMjit)) == Lines{"1 Compiled two@m.rb:4",
                                                 "1 Inlined two@m.rb:4: one@m.rb:3",
                                                 "1 Recompiled two@m.rb:4"});
}

TEST_CASE("decisions only grow with the lines of a log that is cut anywhere") {
  for (const auto& [read, log] :
       {std::pair{&zjit_decisions, kHir}, std::pair{&yjit_decisions, kYjit},
        std::pair{&mjit_decisions, kMjit}}) {
    const std::int64_t all = diff_decisions(read(log, ""), {}).made_by_a;
    for (std::size_t size = 0; size < log.size(); ++size) {
      CHECK(diff_decisions(read(log.substr(0, size), ""), {}).made_by_a <= all);
    }
  }
}

TEST_CASE("decisions are compared by count and grouped by category") {
  const Decisions a =
      jsc_decisions("[B][DFG] x\n[B][DFG] x\n[B][DFG] x\n[A][FTL] z\n[C][FTL] same");
  const Decisions b = jsc_decisions("[B][DFG] x\n[A][FTL] =y\n[C][FTL] same");
  CHECK(render_csv(decision_rows({{"t", diff_decisions(a, b)}})) ==
        "test,category,tier,change,count,decision\nt,A,FTL,removed,1,z\nt,A,FTL,added,1,'=y\n"
        "t,B,DFG,removed,2,x\n");
  const auto shown = [](const DecisionDiff& diff) {
    return render_terminal(decision_document({{"t", diff}}), {});
  };
  CHECK_THAT(shown(diff_decisions(a, b, "dfg")),
             Has("3 decisions in A, 1 in B; 2 removed, 0 added") && !Has("FTL"));
  CHECK_THAT(shown(diff_decisions(a, a)), Has("no differences"));
  CHECK_THAT(shown(diff_decisions({}, {})), Has("nothing was compared") && !Has("no differences"));
}

}  // namespace supercall
