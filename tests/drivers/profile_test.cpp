#include <fmt/format.h>

#include "drivers/perf/availability.hpp"
#include "generators/chain.hpp"
#include "results/text/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/parts.hpp"

namespace supercall::testing {
namespace {

using Rows = std::map<std::string, CsvRow>;

Rows profile(Arguments arguments) {
  arguments.insert(arguments.begin(), {"profile", "--format", "csv"});
  const Result result = cli(arguments);
  INFO(result.err);
  REQUIRE(result.status == 0);
  Rows rows;
  for (const CsvRow& row : result.csv()) rows[row.at("name")] = row;
  return rows;
}

double total(const Rows& rows, const std::string& heading) {
  double sum = 0;
  for (const auto& [name, row] : rows) sum += row.at(heading).empty() ? 0 : number(row, heading);
  return sum;
}

// With its statistics on, ZJIT counts each instruction that it runs. Where it leaves its code at a
// super, the interpreter runs one more: the leave.
double counted_by_zjit(const std::string& ruby, const Shape& shape, int depth) {
  const std::string script = fmt::format(
      "{}receiver = {}\n{}100.times {{ measure(receiver, 24, 2) }}\n"
      "marks = [0, 1200, 2400].map {{ measure(receiver, _1, 0); "
      "RubyVM::ZJIT.stats.values_at(:zjit_insn_count, :side_exit_count).sum }}\n"
      "print (marks[2] - 2 * marks[1] + marks[0]) / 1200.0",
      chain_definitions(shape, depth), chain_receiver(shape, depth),
      loop_method(shape, depth, "measure"));
  const Result result = run_command({{ruby, "--disable-gems", "--zjit-stats-quiet", "-"}}, script);
  return parse_number<double>(trim(result.out)).value_or(-1);
}

TEST_CASE("profile counts what the VM counts for every shape") {
  NEEDS_RUBY(ruby, "4.0");
  for (const Shape& shape : catalogue()) {
    const std::string& name = shape.name;
    INFO(name);
    const Rows rows = profile({"-e", ruby, "--shape", name, "--depth", "3", "--count-only"});
    // Without super, ZJIT puts the bottom's constant in place of its putobject and leave.
    const int inlined = name == "direct" || name == "alias-chain" ? 2 : 0;
    // It leaves at each level's splatkw, two instructions before the super.
    const int interpreted = name == "splat-all" ? 2 * 3 : 0;
    CHECK(total(rows, "count") == counted_by_zjit(ruby, shape, 3) + inlined + interpreted);
    CHECK(total(rows, "share") == Approx(1));
  }
}

TEST_CASE("profile folds specialised instructions on old and new Rubies") {
  const std::string version = GENERATE("2.5", "3.1", "4.0");
  NEEDS_RUBY(ruby, version);
  const Rows folded = profile({"-e", ruby, "--depth", "10", "--count-only"});
  CHECK(number(folded.at("invokesuper"), "count") == 10);
  CHECK(number(folded.at("getlocal"), "count") == 3);
  CHECK(number(folded.at("send"), "count") == 3);
  const Rows apart = profile({"-e", ruby, "--depth", "10", "--count-only", "--specialized"});
  CHECK(number(apart.at("opt_send_without_block"), "count") == 1);
  CHECK(total(apart, "count") == 43);
}

TEST_CASE("profile gives YJIT's time to instructions") {
  NEEDS_RUBY(ruby, "4.0");
  NEEDS(perf_problem().empty(), "perf");
  const Scratch scratch;
  const Rows rows =
      profile({"-e", ruby + " --yjit", "--depth", "20", "--folded", scratch.path("f")});
  CHECK(total(rows, "share") == Approx(1).margin(1e-4));
  CHECK(number(rows.at("invokesuper"), "share") > 0.3);
  CHECK(number(rows.at("invokesuper"), "ns_per_execution") > 0);
  CHECK(number(rows.at("invokesuper"), "count") == 20 * number(rows.at("pop"), "count"));
  CHECK_THAT(scratch.read("f"), Has("zsuper;invokesuper;gen_send_iseq;gen_push_frame "));
}

TEST_CASE("profile lists the time of ZJIT by symbol") {
  NEEDS_RUBY(ruby, "4.0");
  NEEDS(perf_problem().empty(), "perf");
  const Rows rows = profile({"-e", ruby + " --zjit", "--depth", "20", "--sample-only"});
  CHECK(number(rows.at("zjit::foo"), "samples") > 0);
  CHECK(number(rows.at("vm_search_super_method"), "samples") > 0);
  CHECK(total(rows, "count") == 0);
}

TEST_CASE("profile without perf gives counts and says why") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Environment path{{"PATH", scratch.folder()}};
  const Result result = cli({"profile", "-e", ruby}, path);
  CHECK(result.status == 0);
  CHECK_THAT(result.out, Has("invokesuper") && Has("perf is not on PATH"));
  CHECK(cli({"profile", "-e", ruby, "--sample-only"}, path).status == 125);
  CHECK(cli({"profile", "-e", ruby, "--sample-only", "--count-only"}).status == 2);
  CHECK(cli({"profile", "-e", ruby, "--folded", scratch.path("no/such")}).status == 2);
  CHECK_THAT(cli({"profile", "-e", ruby, "--depth", "100000"}).err, Has("SystemStackError"));
}

}  // namespace
}  // namespace supercall::testing
