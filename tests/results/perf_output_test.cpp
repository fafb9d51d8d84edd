#include <algorithm>

#include "results/model/input_error.hpp"
#include "results/profile/event_counts.hpp"
#include "results/profile/event_list.hpp"
#include "results/profile/profile_tables.hpp"
#include "results/run/event_tables.hpp"
#include "results/text/text.hpp"
#include "tests/support/catch.hpp"

namespace supercall {
namespace {

// Rows in the order that perf-stat(1) gives for -x, with '|' for the tab.
std::vector<Reading> readings(std::string text) {
  std::ranges::replace(text, '|', kStatSeparator);
  std::vector<Reading> rows;
  for (const std::string_view line : split(text, '\n')) {
    if (const std::optional<Reading> row = parse_reading(line, true)) rows.push_back(*row);
  }
  return rows;
}

TEST_CASE("perf event lists keep modifiers and slashes and groups") {
  const std::string text =
      "cycles:u,cpu/event=0xc0,umask=1/k,{branches,cpu/a=1,b=2/}:u,mem:0x10/8,x";
  const std::vector<Event> events = parse_events(text);
  REQUIRE(events.size() == 6);
  CHECK(events[1].label() == "cpu/event=0xc0,umask=1/k");
  CHECK(events[2].label() == "branches:u");
  CHECK(events[3].label() == "cpu/a=1,b=2/u");
  CHECK(join_events(events) == text);
  CHECK(join_events(parse_events(" a, {b},{c} ,\r\n")) == "a,{b},{c}");
  for (const char* bad : {"", ",", "{}", "{a", "a}", "{a,{b}}", "cpu/a=1,b", "{a}b", "a\tb"}) {
    CHECK_THROWS_AS(parse_events(bad), InputError);
  }
  CHECK_THROWS_WITH(parse_events(std::string(5000, 'a')), Has("4096"));
}

TEST_CASE("perf stat rows parse in any locale") {
  const std::vector<Reading> rows = readings(
      "Events disabled\n1,0|2,35|msec|task-clock|2351234|100,00|0,9|CPUs utilized\n"
      "1.0|<not supported>||cycles|0|100.00||\n1.0|<not counted>||branches|0|0.00||\n"
      "1.0|800||cpu/event=0xc0,umask=1/|500|50.00|1.2|insn per cycle\n1.0||||||0.3|stalled");
  REQUIRE(rows.size() == 4);
  CHECK(rows[0].count == 2'351'234);
  CHECK((!rows[1].count && rows[1].problem == kNotSupported));
  CHECK((!rows[2].count && rows[2].problem == kNotCounted));
  CHECK(rows[3].event == "cpu/event=0xc0,umask=1/");
  CHECK(rows[3].coverage == 0.5);
}

TEST_CASE("perf stat intervals add up") {
  const std::vector<Reading> rows =
      sum_intervals({"1\t<not counted>\t\ta\t0\t100.00", "1\t<not counted>\t\tb\t0\t100.00",
                     "Events enabled", "2\t10\t\ta\t100\t100.00", "2\t<not counted>\t\tb\t0\t0.00",
                     "3\t20\t\ta\t100\t100.00", "3\t8\t\tb\t50\t50.00"});
  REQUIRE(rows.size() == 2);
  CHECK((rows[0].count == 30 && rows[0].coverage == 1 && rows[0].problem.empty()));
  CHECK((rows[1].count == 16 && rows[1].coverage == 0.25));
}

TEST_CASE("perf stat rows of a hybrid CPU become one event") {
  const std::vector<EventRows> events{{"cycles", {"cpu_core/cycles/", "cpu_atom/cycles/"}},
                                      {"branches", {"branches:u"}},
                                      {"slots", {}, kNotSupported}};
  // 3000 cycles in three quarters of the time and 500 in the rest, each scaled up by perf.
  const CountedPair pair{
      100,
      label_readings(events, readings("1|500||cpu_core/cycles/|100|100.00\n"
                                      "1|<not counted>||cpu_atom/cycles/|0|0.00\n"
                                      "1|100||branches:u|100|100.00")),
      label_readings(events, readings("2|4000||cpu_core/cycles/|750|75.00\n"
                                      "2|2000||cpu_atom/cycles/|250|25.00\n"
                                      "2|700||branches:u|400|40.00"))};
  CHECK(events_per_call({pair}) == std::vector<EventCount>{{"cycles", 30},
                                                           {"branches", 6, "", true},
                                                           {"slots", {}, kNotSupported}});
}

TEST_CASE("perf event tables show rates and mark what was multiplexed") {
  Cell cell{.depth = 5, .executable = "yjit", .samples = {{0, 0, 10, {100}, {900}}}};
  cell.events = {{"cycles:u", 40},
                 {"instructions:u", 100},
                 {"branches", 20, "", true},
                 {"branch-misses", 1},
                 {"LLC-loads", 8},
                 {"LLC-load-misses", 2},
                 {"cache-misses", {}, kNotSupported},
                 {"cache-references", 3}};
  Record record;
  record.executables = {{.name = "yjit"}};
  record.benchmarks = {{.name = "zsuper", .cells = {cell}}};
  const Analysis analysis(record);
  const Table table = event_tables(analysis, sections(analysis).at(0)).at(0);
  std::map<std::string, std::string> shown;
  for (std::size_t at = 0; at < table.columns.size(); ++at) {
    shown[table.columns[at].heading] = table.rows[0][at].text;
  }
  CHECK(shown["IPC:u"] == "2.50");
  CHECK(shown["branch-miss-rate"] == "5.00%*");
  CHECK(shown["LLC-load-miss-rate"] == "25.00%");
  CHECK(shown["cache-misses"] == kNotSupported);
  CHECK(!shown.contains("cache-miss-rate"));
  CHECK_THAT(table.notes.at(0), Has("multiplexed"));
}

TEST_CASE("perf maps give each code path to its instruction") {
  const std::vector<MapEntry> entries = parse_perf_map(
      "100 6 [JIT] gen_send_general\n101 f [JIT] gen_send_iseq: gen_push_frame\n"
      "110 10 [JIT] opt_send_without_block\nnonsense\n120 5 [JIT] invokesuper\n"
      "0x120 0x10 [JIT] gen_send_dynamic\r\n130 10 [JIT] leave\n");
  std::vector<std::string> owners;
  for (const Origin& origin : codegen_origins(entries, "send"))
    owners.push_back(origin.instruction);
  const std::string send = "opt_send_without_block";
  CHECK(owners ==
        std::vector<std::string>{send, send, send, "invokesuper", "invokesuper", "leave"});
  const CodeMap map(entries);
  CHECK(map.find(0x100) == 0);
  CHECK(map.find(0x101) == 1);
  CHECK(map.find(0x120) == 4);
  CHECK(!map.find(0x140));
  CHECK(!map.find(0xff));
}

TEST_CASE("profile rows are sorted and their shares sum to one") {
  Profile profile{
      {{"getlocal_WC_0", 2}, {"getlocal_WC_1", 1}, {"leave", 1}, {"dup", 1}, {"pop", 2}},
      1000,
      {},
      true};
  std::string script = "7 100 500 dup (/lib/libc.so.6)\n7 100 111 [unknown] (/tmp/perf-7.map)\n";
  for (int at = 0; at < 30; ++at)
    script += "  7  100   101 [JIT] getlocal_WC_0 (/tmp/perf-7.map)\n";
  add_samples(profile, script, {{7, "100 10 [JIT] getlocal_WC_0\n110 10 [JIT] leave\n"}});
  const std::vector<ProfileRow> rows = profile_rows(profile, false);
  std::string order;
  double shares = 0;
  for (const ProfileRow& row : rows) {
    order += row.name + '/' + row.kind.front() + ' ';
    shares += row.share.value_or(0);
  }
  CHECK(order == "getlocal/i leave/i dup/s pop/i dup/i ");
  CHECK(shares == Approx(1));
  CHECK(rows[0].count == 3000);
  CHECK(rows[0].ns_per_execution == 1);
  CHECK(!rows[1].ns_per_execution);
  CHECK(folded_stacks(profile, "x", true) == "x;getlocal_WC_0 30\nx;leave 1\nx;libc.so.6;dup 1\n");
}

TEST_CASE("profile refuses to count a path that depends on values") {
  const std::string loop = "code measure 3\nlabel a\ndo send foo 0\ndo branchif a\ndo leave\n";
  const std::string entries = "do leave\nenter -1 0 1\nenter 0 1 4";
  CHECK(count_instructions(loop + "code foo 0\n" + entries) ==
        InstructionCounts{{"branchif", 1}, {"leave", 4}, {"send", 1}});
  CHECK_THROWS_AS(count_instructions(loop + "code foo 0\ndo branchnil b\nlabel b\n" + entries),
                  Uncountable);
  CHECK_THROWS_AS(count_instructions(loop + "foreign\n" + entries), Uncountable);
}

}  // namespace
}  // namespace supercall
