#pragma once

#include <fmt/format.h>

#include <array>
#include <string>

namespace supercall::bench {

// Made-up output of ruby-bench for two ZJIT builds, about 70 kB a benchmark. As in real output most
// counters are 0; one in ten is not, and half of those move.
inline std::string ruby_bench_output(int benchmarks) {
  constexpr int kCounters = 760;
  constexpr std::array kPrefixes{"uncategorized_fallback_yarv_insn_",
                                 "unhandled_yarv_insn_",
                                 "send_fallback_send_without_block_",
                                 "ccall_#<Class:0x00007f3a5c0e1b28>#",
                                 "not_inlined_cfuncs_Kernel#",
                                 "unspecialized_send_def_type_",
                                 "exit_patchpoint_"};
  std::string text = R"({"metadata":{"base":"ruby +ZJIT","patched":"ruby +ZJIT"},"raw_data":{)";
  for (const int build : {0, 1}) {
    text += build == 0 ? R"("base":{)" : R"(,"patched":{)";
    for (int benchmark = 0; benchmark < benchmarks; ++benchmark) {
      text += fmt::format(R"({}"benchmark{}":{{"warmup":[0.3],"bench":[0.21,0.2{},0.23],)"
                          R"("maxrss":17244160,"zjit_stats":{{"send_count":{})",
                          benchmark == 0 ? "" : ",", benchmark, build, 1'000'000 << build);
      for (int at = 0; at < kCounters; ++at) {
        const int growth = at % 20 == 0 ? build * at * 500 : 0;
        text += fmt::format(R"(,"{}counter_{}":{})",
                            kPrefixes.at(static_cast<std::size_t>(at) % kPrefixes.size()), at,
                            at % 10 == 0 ? 100'000 + benchmark + growth : 0);
      }
      text += "}}";
    }
    text += '}';
  }
  return text + "}}";
}

}  // namespace supercall::bench
