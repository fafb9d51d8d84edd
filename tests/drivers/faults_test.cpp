#include "tests/support/faults.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <deque>
#include <filesystem>

#include "drivers/process/host.hpp"
#include "results/model/record_file.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/parts.hpp"

namespace supercall::testing {
namespace {

using namespace std::chrono_literals;

// Runs depths 5 and 10 on a healthy Ruby "a", and on a "b" that has loaded `sabotage` first.
Result with_sabotage(const std::string& ruby, const std::string& sabotage, Arguments more = {}) {
  const Scratch scratch;
  more.insert(more.end(),
              {"--depths", "5,10", "-e",
               fmt::format("a::{0};b::{0} -r{1}", ruby, scratch.write("sabotage.rb", sabotage))});
  return quick_run(more);
}

// Ruby that runs `code` when the chain is complete, with `top` as the class at depth 10.
std::string once_defined(const std::string& code) {
  return fmt::format(R"(module Supercall
    singleton_class.prepend(Module.new do
      def serve
        if Object.const_defined?(:Depth10) then top = Depth10::C10; {} end
        super
      end
    end)
  end)",
                     code);
}

// `run`, from a shell that first does `limits`.
Result under(const std::string& limits, const std::string& ruby,
             const std::string& redirection = "") {
  return run_command(
      {{"bash", "-c", fmt::format(R"(set -o pipefail; {} "$@" {})", limits, redirection), "bash",
        SUPERCALL_PROGRAM, "run", "--ruby", ruby, "--jit", "yjit", "--depths", "10", "--precision",
        "50%", "--format", "csv"}});
}

TEST_CASE("bad usage is refused with its cause") {
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{}, "supercall run 50 5"},
      {{"run", "50", "0"}, "STEP"},
      {{"run", "-5"}, "MAX"},
      {{"run", "99999999999999999999"}, "from 0 to 100000"},
      {{"run", "100000", "1"}, "limit of 10001 depths"},
      {{"run", "50", "--depths", "1"}, "not both"},
      {{"run", "--shape", "kwarg"}, "did you mean 'kwargs'"},
      {{"run", "--jit", "tjit"}, "yjit, zjit"},
      {{"run", "--format", "xml"}, "csv"},
      {{"run", "--precision", "0"}, "--precision"},
      {{"run", "--frobnicate"}, "--frobnicate"},
      {{"run", "-o", "run.txt"}, ".json"},
      {{"run", "--ruby", "/no/ruby", "-o", "/no/such/folder/run.json"},
       "cannot write /no/such/folder/run.json"},
      {{"run", "--file", "/no/such.yml"}, "cannot read /no/such.yml"},
      {{"run", "--file", "/dev/zero"}, "over the limit"},
      {{"report", "/etc/passwd"}, "not valid JSON"},
  };
  for (const auto& [arguments, cause] : cases) {
    const Result result = cli(arguments);
    CHECK(result.status == 2);
    CHECK(result.out.empty());
    CHECK_THAT(result.err, Has(cause));
  }
}

TEST_CASE("a command that is no working Ruby fails alone") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  std::filesystem::permissions(scratch.write("garbage", "\x7f\x01"),
                               std::filesystem::perms::owner_all);
  const Result result = quick_run(
      {"--depths", "5", "-e",
       fmt::format("good::{0};absent::/no/ruby;flag::{0} --bogus;cat::cat;quiet::true;garbage::{1}",
                   ruby, scratch.path("garbage"))});
  CHECK(result.status == 125);
  CHECK(result.cell("good", "5")["status"] == "ok");
  for (const char* name : {"absent", "flag", "cat", "quiet", "garbage"}) {
    CHECK(result.cell(name, "5")["status"] == "failed");
    CHECK_THAT(result.err, Has(std::string("supercall: ") + name));
  }
  CHECK_THAT(result.err,
             Has("No such file") && Has("invalid option --bogus") && Has("not a working Ruby"));
}

TEST_CASE("a depth that overflows the stack fails alone") {
  NEEDS_RUBY(ruby, "4.0");
  for (const auto& [shape, depth] :
       {std::pair("zsuper", "100000"), std::pair("in-block", "4900")}) {
    const Result result =
        quick_run({"-e", "a::" + ruby, "--shape", shape, "--depths", std::string("5,") + depth});
    CHECK(result.status == 125);
    CHECK(result.cell("a", "5")["status"] == "ok");
    CHECK(result.cell("a", depth)["status"] == "failed");
    CHECK_THAT(result.err, Has("stack level too deep"));
  }
}

TEST_CASE("a fault at one depth fails that cell alone") {
  NEEDS_RUBY(ruby, "4.0");
  const auto [code, cause] =
      GENERATE(std::pair("def foo = Process.kill(:KILL, $$)", "killed by signal 9"),
               std::pair("def foo = raise('no')", "raised RuntimeError: no"),
               std::pair("def foo = 2", "wrong answer"),
               std::pair("remove_method :foo", "should pass through 11 methods, not 10"));
  const Result result =
      with_sabotage(ruby, once_defined(fmt::format("top.class_eval {{ {} }}", code)));
  INFO(result.out);
  CHECK(result.status == 125);
  CHECK(result.cell("b", "5")["status"] == "ok");
  CHECK(result.cell("a", "10")["status"] == "ok");
  CHECK(result.cell("b", "10")["ns_per_call"].empty());
  CHECK_THAT(result.err, Has("b (zsuper at depth 10)") && Has(cause));
}

TEST_CASE("a hang or a dead clock fails the executable") {
  NEEDS_RUBY(ruby, "4.0");
  const Result hung = with_sabotage(ruby, once_defined("sleep"), {"--timeout", "2s"});
  CHECK(hung.status == 125);
  CHECK(hung.cell("a", "5")["status"] == "ok");
  CHECK_THAT(hung.err, Has("b: gave no answer in 2 s"));

  const Result frozen = with_sabotage(ruby, "def Process.clock_gettime(*) = 5");
  CHECK(frozen.status == 125);
  CHECK(frozen.cell("b", "5")["status"] == "failed");
  CHECK_THAT(frozen.err, Has("0 ns"));
}

TEST_CASE("a worker's own output is harmless and shown under -v") {
  NEEDS_RUBY(ruby, "4.0");
  const Result result =
      with_sabotage(ruby, R"(print 'banner'; $stdout.flush; warn "\e[31mlog")", {"-v"});
  CHECK(result.status == 0);
  CHECK_THAT(result.err, Has("[b] banner") && Has("[b] \\e[31mlog") && Has("[a] $ "));
}

TEST_CASE("other work on the CPU is no part of a long slice") {
  NEEDS_RUBY(ruby, "4.0");
  const Pin one_cpu(0, current_cpu());
  const auto cost = [&] {
    const Result result = quick_run({"-e", "a::" + ruby, "--shape", "kwargs", "--depths", "20"});
    return number(result.cell("a", "20"), "ns_per_call");
  };
  const double alone = cost();
  std::deque<Child> rivals;
  while (rivals.size() < 11)
    rivals.emplace_back(Command{{"sh", "-c", "while :; do :; done"}}, LineHandler{});
  // With the waiting in it, it would be 12 times. The machine's own speed can change by nearly 3.
  CHECK(cost() < 5 * alone);
}

TEST_CASE("a run that measured nothing leaves an earlier file") {
  const Scratch scratch;
  const Result result = cli({"run", "--ruby", "/no/ruby", "-o", scratch.write("run.json", "old")});
  CHECK(result.status == 125);
  CHECK(scratch.read("run.json") == "old");
  CHECK_THAT(result.err, Has("is left as it was"));
}

TEST_CASE("Ctrl-C saves what was measured") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  int starts = 0;
  const Child driver(
      supercall_command({"run", "-v", "-e", ruby + " -r" + scratch.write("hi.rb", "warn 'hi'"),
                         "--precision", "0.01%", "-o", scratch.path("run.json")}),
      {}, [&](std::string_view line) { starts += line.ends_with("] hi") ? 1 : 0; });
  REQUIRE(wait_until([&] { return starts > 12; }, Clock::now() + 60s));
  driver.signal(SIGINT);
  REQUIRE(wait_until([&] { return driver.ending().has_value(); }, Clock::now() + 60s));
  CHECK(driver.ending()->status == 130);
  CHECK(parse_record(scratch.read("run.json"), "run.json").benchmarks[0].cells[0].samples.size() >=
        4);
}

TEST_CASE("faults at random moments leave nothing wrong behind") {
  NEEDS_RUBY(ruby, "4.0");
  const FaultInjector injector(ruby);
  int struck = 0;
  for (std::uint64_t seed = 0; seed < 24; ++seed) {
    const FaultOutcome outcome = injector.sweep(seed);
    INFO("seed " << seed << ": " << outcome.fault << ": " << outcome.problem);
    CHECK(outcome.problem.empty());
    struck += outcome.struck ? 1 : 0;
  }
  CHECK(struck >= 5);
}

TEST_CASE("a closed or full stdout loses no file") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  CHECK(under("", ruby, "-o " + scratch.path("closed.json") + " | true").status == 141);
  const Result full = under("", ruby, "-o " + scratch.path("full.json") + " >/dev/full");
  CHECK(full.status == 125);
  CHECK_THAT(full.err, Has("No space left"));
  under("", ruby, "-o " + scratch.path("none.json") + " <&- >&-");
  for (const char* file : {"closed.json", "full.json", "none.json"}) {
    CHECK(parse_record(scratch.read(file), file).benchmarks[0].cells[0].samples.size() >= 10);
  }
}

TEST_CASE("a disk that fills up leaves the old file and still prints") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const Result result = under("ulimit -f 1;", ruby, "-o " + scratch.write("run.json", "old"));
  CHECK(result.status == 125);
  CHECK_THAT(result.err, Has("cannot write"));
  CHECK(result.cell("yjit", "10")["status"] == "ok");
  CHECK(scratch.read("run.json") == "old");
  CHECK(scratch.list().size() == 1);
}

TEST_CASE("hostile surroundings work or are explained") {
  NEEDS_RUBY(ruby, "4.0");
  for (const char* limits :
       {"taskset -c 0", "env -i", "env -u HOME LC_ALL=de_DE.UTF-8 LC_NUMERIC=de_DE.UTF-8",
        "ulimit -n 64;"}) {
    const Result result = under(limits, ruby);
    INFO(limits << result.err);
    CHECK(result.status == 0);
    CHECK(number(result.cell("yjit", "10"), "ratio") > 3);
  }
  const Result starved = under("ulimit -n 12;", ruby);
  CHECK(starved.status == 125);
  CHECK_THAT(starved.err, Has("Too many open files"));
}

TEST_CASE("a user who is not root can run but not write anywhere") {
  NEEDS_RUBY(ruby, "3.1");
  const Scratch scratch;
  // The checkout may be in a folder that only its owner can enter.
  std::filesystem::copy_file(SUPERCALL_PROGRAM, scratch.path("supercall"));
  std::filesystem::permissions(scratch.folder(), std::filesystem::perms{0555});
  Command command{
      {scratch.path("supercall"), "run", "-e", ruby, "--depths", "5", "--precision", "50%"}};
  command.folder = scratch.folder();
  if (::geteuid() == 0) {
    command.arguments.insert(command.arguments.begin(),
                             {"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"});
  }
  CHECK(run_command(command).status == 0);
  command.arguments.insert(command.arguments.end(), {"-o", "run.json"});
  const Result refused = run_command(command);
  std::filesystem::permissions(scratch.folder(), std::filesystem::perms::owner_all);
  CHECK(refused.status == 2);
  CHECK_THAT(refused.err, Has("cannot write run.json: Permission denied"));
}

}  // namespace
}  // namespace supercall::testing
