#include <fmt/format.h>

#include "drivers/process/host.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/parts.hpp"

// Real Rubies on a clock that counts calls, so that the machine's own speed plays no part.
namespace supercall::testing {
namespace {

// An executable in whose `nth` process a call takes `tick` ns, a Ruby expression.
std::string ticking(const Scratch& scratch, const std::string& name, const std::string& ruby,
                    const std::string& tick) {
  const std::string clock = fmt::format(R"(
    File.write(__FILE__ + '.starts', '.', mode: 'a')
    nth = File.size(__FILE__ + '.starts')
    tick = {}
    now = 0
    TracePoint.new(:call) {{ now += tick }}.enable
    Process.define_singleton_method(:clock_gettime) {{ |_clock, _unit| now += tick }})",
                                        tick);
  return fmt::format("{}::{} -r{}", name, ruby, scratch.write(name + ".rb", clock));
}

TEST_CASE("a run on a machine that slows down says so") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  // With one CPU, rounds follow each other.
  const Pin one_cpu(0, current_cpu());
  const std::string slowing = "nth < 7 ? 100 : 300";
  const Result result =
      quick_run({"--depths", "10,20", "-o", scratch.path("run.md"), "-e",
                 ticking(scratch, "a", ruby, slowing), "-e", ticking(scratch, "b", ruby, slowing)});
  INFO(result.out << result.err);
  CHECK(number(result.cell("b", "10"), "ratio") == Approx(1));
  CHECK_THAT(scratch.read("run.md"), Has("a was unsteady: its costs rose 200%") &&
                                         Has("b was unsteady: its costs rose 200%"));
}

TEST_CASE("a row's figures agree with its ratios though one of them settles late") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Pin one_cpu(0, current_cpu());
  const Result result = cli({"run", "--depths", "10", "--precision", "4%", "--format", "csv", "-e",
                             ticking(scratch, "base", ruby, "100 + 5 * nth"), "-e",
                             ticking(scratch, "even", ruby, "200 + 10 * nth"), "-e",
                             ticking(scratch, "noisy", ruby, "(20 + nth) * (5 + nth % 2)")});
  INFO(result.out << result.err);
  REQUIRE(number(result.cell("noisy", "10"), "processes") > 20);
  CHECK(number(result.cell("even", "10"), "ratio") == Approx(0.5));
  CHECK(number(result.cell("even", "10"), "ips") ==
        Approx(0.5 * number(result.cell("base", "10"), "ips")));
}

}  // namespace
}  // namespace supercall::testing
