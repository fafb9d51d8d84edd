#include <algorithm>
#include <filesystem>

#include "drivers/perf/availability.hpp"
#include "results/text/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/engine.hpp"
#include "tests/support/parts.hpp"

namespace supercall::testing {
namespace {

namespace fs = std::filesystem;

Result run_in(const Scratch& scratch, Arguments arguments, Environment environment = {}) {
  arguments.insert(arguments.begin(), {"run", "--precision", "50%", "--format", "csv"});
  environment["HOME"] = scratch.folder();
  Command command = supercall_command(arguments, environment);
  command.folder = scratch.folder();
  return run_command(command);
}

std::string perf_report(const Scratch& scratch, const std::string& file) {
  Command command = perf_command({"report", "--stdio", "--sort=symbol", "-i", scratch.path(file)});
  command.environment["HOME"] = scratch.folder();
  return run_command(command).out;
}

void remove_maps(const Scratch& scratch) {
  for (const auto& entry : fs::recursive_directory_iterator(scratch.folder())) {
    if (entry.path().extension() == ".map") CHECK(fs::remove("/tmp" / entry.path().filename()));
  }
}

TEST_CASE("perf stat counts what it can and says what it cannot") {
  NEEDS_RUBY(ruby, "4.0");
  NEEDS(perf_problem().empty(), "perf");
  const Scratch scratch;
  const std::string gc = GENERATE("on", "off");
  const Result result = run_in(
      scratch,
      {"--depths", "2,100", "-e", "a::" + ruby, "--shape", "splat", "--gc", gc, "-o", "r.json"},
      {{"PERF_STAT", "{task-clock,no-such-event},page-faults:u,software/config=1,period=9000/"}});
  INFO(result.err);
  REQUIRE(result.status == 0);
  const CsvRow deep = result.cell("a", "100");
  CHECK(number(deep, "task-clock_per_call") >
        5 * number(result.cell("a", "2"), "task-clock_per_call"));
  CHECK(number(deep, "software/config=1,period=9000/_per_call") > 100);
  CHECK(number(deep, "page-faults:u_per_call") < 5);
  CHECK(deep.at("no-such-event_per_call").empty());
  CHECK_THAT(cli({"report", scratch.path("r.json")}).out, Has("not supported"));
  CHECK(scratch.list() == Arguments{"r.json"});
}

TEST_CASE("a job that takes large blocks has no more page faults than in a long run") {
  NEEDS_RUBY(ruby, "4.0");
  NEEDS(perf_problem().empty(), "perf");
  const Scratch scratch;
  const Result result =
      run_in(scratch, {"-e", "a::" + ruby, "--perf-stat", "page-faults", "--file",
                       scratch.write("big.yml", "benchmark: {big: '%(x) * 10**6'}")});
  // Each call fills 244 pages.
  CHECK(number(result.cell("a", "big"), "page-faults_per_call") < 10);
}

TEST_CASE("every pass sees a job") {
  NEEDS_RUBY(ruby, "4.0");
  NEEDS(perf_problem().empty(), "perf");
  const Scratch scratch;
  const Result result = run_in(
      scratch, {"-e", "a::" + ruby + " --yjit", "--jit-stats", "--perf-stat", "task-clock",
                "--perf-record", "cpu-clock", "-o", "r.json", "--file",
                scratch.write("slow.yml", "prelude: i = 0\nbenchmark: {slow: 'i += 1; i.to_s'}")});
  INFO(result.err);
  CHECK(result.status == 0);
  CHECK(number(result.cell("a", "slow"), "task-clock_per_call") > 0);
  CHECK_THAT(scratch.read("r.json"), Has("jit_counters") && !Has("not compiled"));
  CHECK_THAT(result.err, Has("slow.a.data"));
  remove_maps(scratch);
}

TEST_CASE("perf that is missing or forbidden stops a run before it measures") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Environment path{{"PATH", scratch.folder()}};
  const Arguments arguments{"-e", ruby, "--perf-stat", "task-clock"};
  const Result missing = run_in(scratch, arguments, path);
  CHECK((missing.status == 125 && missing.out.empty()));
  CHECK_THAT(missing.err, Has("linux-perf"));
  scratch.script("perf",
                 "echo 'Consider adjusting /proc/sys/kernel/perf_event_paranoid' >&2; exit 255");
  const Result forbidden = run_in(scratch, arguments, path);
  CHECK((forbidden.status == 125 && forbidden.out.empty()));
  CHECK_THAT(forbidden.err, Has("sysctl kernel.perf_event_paranoid"));
  const Result malformed = run_in(scratch, {"-e", ruby}, {{"PERF_RECORD", "{cycles"}});
  CHECK(malformed.status == 2);
  CHECK_THAT(malformed.err, Has("PERF_RECORD"));
}

TEST_CASE("perf record names JIT code and overwrites nothing") {
  NEEDS_RUBY(ruby, "4.0");
  NEEDS(perf_problem().empty(), "perf");
  const Scratch scratch;
  scratch.write("supercall-perf-1/zsuper.yjit.data", "mine");
  const Result result =
      run_in(scratch, {"--depths", "10", "--ruby", ruby, "--perf-record", "cpu-clock"});
  INFO(result.err);
  REQUIRE(result.status == 0);
  CHECK_THAT(result.err, Has("supercall-perf-2/zsuper.nojit.data"));
  CHECK(scratch.read("supercall-perf-1/zsuper.yjit.data") == "mine");
  const std::string yjit = perf_report(scratch, "supercall-perf-2/zsuper.yjit.data");
  CHECK_THAT(yjit, Has("[JIT] foo") && !Has("yjit::codegen") && !Has("pm_parse"));
  CHECK_THAT(perf_report(scratch, "supercall-perf-2/zsuper.zjit.data"), Has("zjit::foo"));
  remove_maps(scratch);
  CHECK_THAT(run_in(scratch, {"-e", ruby, "--perf-record", "no-such"}).err, Has("not supported"));
}

TEST_CASE("perf watches workers in a container") {
  const std::string name = GENERATE("docker", "podman");
  NEEDS(Engine::available(name) && perf_problem().empty(), name + " and perf");
  const Engine engine(name);
  const Scratch scratch;
  const std::string yjit = std::string("y::") + Engine::kRubyImage + " --yjit";
  const Result result = run_in(scratch,
                               {"--depths", "10", "--shape", "kwargs", "--engine", name, "-e", yjit,
                                "--perf-stat", "task-clock", "--perf-record", "cpu-clock"},
                               engine.environment());
  INFO(result.err);
  REQUIRE(result.status == 0);
  CHECK(number(result.cell("y", "10"), "task-clock_per_call") > 10);
  CHECK_THAT(perf_report(scratch, "supercall-perf-1/kwargs.y.data"), Has("[JIT] foo"));
  remove_maps(scratch);
  const Result profile =
      cli({"profile", "--engine", name, "-e", yjit, "--shape", "kwargs"}, engine.environment());
  CHECK_THAT(profile.out, Has("per execution") && Has("vm_search_super_method"));
  CHECK(engine.containers().empty());
}

}  // namespace
}  // namespace supercall::testing
