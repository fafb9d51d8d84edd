#include <fmt/format.h>

#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"

namespace supercall::testing {
namespace {

using Keys = std::vector<std::string>;

std::string stats(std::string_view counters, std::string_view jit = "zjit") {
  return fmt::format(R"({{"bench":[0.2,0.4],"maxrss":2097152,"{}_stats":{{{}}}}})", jit, counters);
}

// ruby-bench's output for builds a, b and so on, on the benchmark "fib".
std::string output(const std::vector<std::string>& results) {
  std::string builds;
  for (char name = 'a'; const std::string& result : results) {
    builds += fmt::format(R"({}"{}":{{"fib":{}}})", builds.empty() ? "" : ",", name++, result);
  }
  return fmt::format(R"({{"metadata":{{"a":"ruby 4.0.0 +ZJIT"}},"raw_data":{{{}}}}})", builds);
}

Result diff(const std::string& text, Arguments arguments = {}) {
  const Scratch scratch;
  arguments.insert(arguments.begin(), {"diff", scratch.write("output.json", text)});
  return cli(arguments);
}

Result rows(const std::string& text, Arguments arguments = {}) {
  arguments.insert(arguments.end(), {"--format", "csv"});
  Result result = diff(text, arguments);
  REQUIRE(result.status == 0);
  return result;
}

Keys column(const Result& result, const std::string& heading = "counter") {
  Keys values;
  for (const CsvRow& row : result.csv()) values.push_back(row.at(heading));
  return values;
}

TEST_CASE("diff shows what passes both the threshold and the minimum") {
  const std::string text =
      output({stats(R"("few":10,"slight":10000,"up":1000,"down":1000,"gone":500,"same":7)"),
              stats(R"("few":110,"slight":10500,"up":4000,"down":500,"fresh":101,"same":7)")});
  CHECK(column(rows(text)) == Keys{"fresh", "up", "gone", "down"});
  CHECK(column(rows(text), "change_pct") == Keys{"", "300", "-100", "-50"});
  CHECK(column(rows(text), "baseline") == Keys{"0", "1000", "500", "1000"});
  CHECK(column(rows(text, {"-t", "0.5", "-m", "499"})) == Keys{"up", "gone", "down", "slight"});
  CHECK(column(rows(text, {"--all"})) == Keys{"fresh", "few", "up", "gone", "down", "slight"});
  CHECK_THAT(diff(text).out, Has("new ▲") && Has("+300.0% ▲") && Has("-50.0% ▼"));
}

TEST_CASE("diff cuts a long family but not its large new counter") {
  std::string before = R"("ccall_zz":0)";
  std::string after = R"("ccall_zz":9000000)";
  for (int at = 0; at < 14; ++at) {
    before += fmt::format(R"(,"ccall_f{}":1000)", at);
    after += fmt::format(R"(,"ccall_f{}":{})", at, 2000 + at);
  }
  const std::string text = output({stats(before), stats(after)});
  CHECK_THAT(diff(text).out, Has("9,000,000") && Has("... and 5 more"));
  CHECK(column(rows(text, {"-l", "2"})) == Keys{"ccall_zz", "ccall_f13"});
  CHECK_THAT(rows(text).err, Has("5 more counters cut off"));
  CHECK(rows(text, {"-l", "0"}).csv().size() == 15);
  CHECK(rows(text, {"-a"}).csv().size() == 15);
}

TEST_CASE("diff hides no large change behind small ones or in a ratio or a name") {
  std::string small;
  for (int at = 0; at < 12; ++at) small += fmt::format(R"("exit_new{}":101,)", at);
  const Keys cut = column(
      rows(output({stats(R"("exit_big":1000000)"), stats(small + R"("exit_big":900000000)")})));
  CHECK(cut.size() == 10);
  CHECK(cut.back() == "exit_big");
  const auto shown = [](const char* before, const char* after) {
    return rows(output({stats(before), stats(after)})).csv().size();
  };
  CHECK(shown(R"("ratio_in_zjit":99.9)", R"("ratio_in_zjit":96)") == 1);
  CHECK(shown(R"("ratio_in_zjit":99.9)", R"("ratio_in_zjit":99.85)") == 0);
  CHECK(shown(R"("ccall_M10x10":1000,"ccall_M10x20":9000)",
              R"("ccall_M10x10":9000,"ccall_M10x20":1000)") == 2);
}

TEST_CASE("diff gives shares of each build's own sends and fitting units") {
  const std::string text = output(
      {stats(R"("send_count":1000,"dynamic_send_count":500,"gc_time_ns":1500,"ratio_in_zjit":99.5,
                "total_mem_bytes":2048,"exit_opt_size":1000)"),
       stats(R"("send_count":8000,"dynamic_send_count":2000,"gc_time_ns":2500000,
                "ratio_in_zjit":50.25,"total_mem_bytes":4096,"exit_opt_size":4096)")});
  CHECK(column(rows(text), "share_pct") == Keys{"100", "25", "", "", "", ""});
  CHECK_THAT(diff(text).out, Has("1.50 us") && Has("2.50 ms") && Has("50.25%") && Has("4,096") &&
                                 Has("4.00 KiB") && Has("2.00 MiB") && Has("ruby 4.0.0 +ZJIT"));
}

TEST_CASE("diff reads YJIT's counters and keeps each JIT's families apart") {
  const Result yjit = rows(
      output({stats(R"("all_stats":true,"num_send":1000,"cfunc_calls":{"Array#[]":200})", "yjit"),
              stats(R"("all_stats":true,"num_send":2000,"cfunc_calls":{"Array#[]":900},
                "invokesuper_kw_splat":500,"send_megamorphic":500)",
                    "yjit")}));
  CHECK(column(yjit, "section") == Keys{"sends", "invokesuper", "send", "cfunc_calls"});
  CHECK(column(yjit).back() == "cfunc_calls_Array#[]");
  CHECK(yjit.err.empty());
  CHECK(column(rows(output({stats(R"("x":1)"), stats(R"("send_novel":500)")})), "section") ==
        Keys{"other"});
  const std::string mixed = output({stats(R"("x":1000)", "yjit"), stats(R"("x":5000)")});
  CHECK(rows(mixed).csv().empty());
  CHECK_THAT(rows(mixed).err, Has("b is alone in having zjit counters"));
  CHECK(column(rows(mixed, {"--all"}), "baseline") == Keys{"", ""});
}

TEST_CASE("diff merges keys that differ by an address or an install path") {
  const Result result =
      rows(output({stats(R"("ccall_#<Class:0x7f01>#f":400,"ccall_#<Class:0x7f02>#f":600,
                "ccall_g@/opt/one/gem/a.rb:3":1000,"ccall_h@/x/lib/b.rb:1":900,"ccall_h@/y/lib/b.rb:1":300)"),
                   stats(R"("ccall_#<Class:0x55aa>#f":9000,
                "ccall_g@/srv/gem/a.rb:3":5000,"ccall_h@/x/lib/b.rb:1":300,"ccall_h@/y/lib/b.rb:1":900)")}));
  CHECK(column(result) == Keys{"ccall_#<Class:0x…>#f", "ccall_g@.../gem/a.rb:3",
                               "ccall_h@/y/lib/b.rb:1", "ccall_h@/x/lib/b.rb:1"});
  CHECK(column(result, "baseline") == Keys{"1000", "1000", "300", "900"});
}

TEST_CASE("diff compares every later build with the first that has counters") {
  const Result result = rows(output(
      {R"({"bench":[1]})", stats(R"("x":1000)"), stats(R"("x":1000)"), stats(R"("x":3000)")}));
  CHECK(column(result, "executable") == Keys{"c", "d"});
  CHECK(column(result, "baseline_executable") == Keys{"b", "b"});
  CHECK(column(result, "change_pct") == Keys{"0", "200"});
  CHECK_THAT(result.err, Has("a has no JIT counters"));
}

TEST_CASE("diff gives ruby-bench's timings a range and notes unequal iterations") {
  const std::string out =
      diff(output({stats(R"("x":1)"),
                   R"({"warmup":[9],"bench":[0.1,0.1,0.25],"zjit_stats":{"x":1}})"}))
          .out;
  CHECK_THAT(out, Has("300 ms  200 ms\n") && Has("150 ms  100 ms  ★  -50.0%  -75.0% to +25.0%"));
  CHECK_THAT(out, Has("Different numbers of iterations") && Has("No counter moved"));
}

TEST_CASE("diff names what is missing or not a number") {
  const auto [result, expected] = GENERATE(table<std::string, std::string>({
      {"null", "b has no result: fib"},
      {R"({"bench":[]})", "b has no timings"},
      {R"({"bench":[null,"x",-1,1e999,0]})", "b has timings that are not times"},
      {R"({"bench":[1],"zjit_stats":[]})", "b has zjit_stats that are not an object"},
      {stats(R"("x":null,"y":"7","z":1e308)"), "b has no number for x, y, z"},
      {stats(R"("gc_time_ns":0,"invalidation_time_ns":0)"), "b ran without --zjit-stats"},
  }));
  for (const std::string& text : {output({stats(R"("x":1000)"), result}),
                                  output({stats(R"("x":1000)"), result, stats(R"("x":0)")})}) {
    const Result shown = diff(text);
    CHECK(shown.status == 0);
    CHECK_THAT(shown.out, Has(expected) && !Has("nan") && !Has("inf"));
  }
  CHECK_THAT(diff(output({result, stats(R"("x":1000)")})).out,
             !Has("nan") && !Has("inf") && !Has("new"));
}

TEST_CASE("diff keeps the row of a counter that is null on one side") {
  const Result result = rows(output({stats(R"("x":1000)"), stats(R"("x":null)")}));
  CHECK_THAT(result.out, Has("fib,,other,x,b,1000,,,"));
}

TEST_CASE("diff tells a counter that a build lacks from one that is 0") {
  const Result result = rows(output(
      {stats(R"("vm_insn_count":1000,"side_exit_count":1000)"), stats(R"("side_exit_count":0)")}));
  CHECK(column(result) == Keys{"side_exit_count", "vm_insn_count"});
  CHECK_THAT(result.err, Has("b does not report vm_insn_count, which"));
}

TEST_CASE("diff refuses bad input and names the cause") {
  const std::string good = output({stats(""), stats("")});
  const auto refused = [](const Result& result, const std::string& cause) {
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK_THAT(result.err, Has(cause));
  };
  refused(diff(good.substr(0, good.size() / 2)), "cut short");
  refused(diff(R"({"name":"a package"})"), "neither ruby-bench's output");
  refused(diff("[1]"), "neither ruby-bench's output");
  refused(diff(R"({"raw_data":{"a":{},"b":{}}})"), "no benchmarks");
  refused(diff(R"({"raw_data":{"a":3}})"), "/raw_data/a is not an object");
  refused(diff(output({"3", "4"})), "/raw_data/a/fib is not an object");
  refused(diff(output({stats("")})), "only one build");
  refused(diff(good, {"fob"}), "no benchmark 'fob'");
  refused(diff(good, {"-t", "-1"}), "--threshold");
  refused(diff(good, {"-m", "many"}), "--minimum");
  std::string crowd = R"({"raw_data":{"a":{})";
  for (int at = 0; at < 64; ++at) crowd += fmt::format(R"(,"b{}":{{}})", at);
  refused(diff(crowd + "}}"), "over the limit of 64");
  CHECK(diff("\xef\xbb\xbf" + good + "\r\n").out == diff(good).out);
}

TEST_CASE("diff --against pairs builds by name and selects benchmarks") {
  const Scratch scratch;
  const std::string before = scratch.write(
      "before.json", fmt::format(R"({{"raw_data":{{"b":{{"fib":{0},"old":{0}}},"z":{{}}}}}})",
                                 stats(R"("x":1000)")));
  const std::string after = output({stats(R"("x":7000)"), stats(R"("x":2000)")});
  const Result result = rows(after, {"--against", before});
  CHECK(column(result, "executable") == Keys{"b"});
  CHECK(column(result, "change_pct") == Keys{"100"});
  CHECK_THAT(result.err, Has("a is only in") && Has("z is only in") && Has("b has no result: old"));
  CHECK_THAT(rows(after, {"fib", "--against", before}).err, !Has("old"));
  CHECK_THAT(diff(output({stats("")}), {"--against", before}).err, Has("no build is in both"));
}

}  // namespace
}  // namespace supercall::testing
