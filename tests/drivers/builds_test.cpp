#include <fmt/format.h>

#include <csignal>
#include <filesystem>

#include "tests/support/catch.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/parts.hpp"
#include "tests/support/sshd.hpp"

namespace supercall::testing {
namespace {

using namespace std::chrono_literals;

TEST_CASE("a later build is compared with the first in the same mode") {
  NEEDS_RUBY(older, "3.4");
  NEEDS_RUBY(newer, "4.0");
  const Scratch scratch;
  const Result result = quick_run({"--ruby", "master::" + older, "--ruby", "patch::" + newer,
                                   "--depths", "10", "-o", scratch.path("run.json")});
  REQUIRE(result.status == 0);
  CHECK(result.cell("master/yjit", "10")["baseline"] == "master/nojit");
  CHECK(result.cell("patch/nojit", "10")["baseline"] == "master/nojit");
  CHECK(result.cell("patch/yjit", "10")["baseline"] == "master/yjit");
  CHECK(result.cell("patch/zjit", "10")["baseline"] == "patch/nojit");
  const std::string table = cli({"report", scratch.path("run.json")}).out;
  CHECK_THAT(table, Has("patch/yjit vs master/yjit") && Has("patch/yjit vs patch/nojit"));
  CHECK_THAT(table, Has("\nConclusion: patch against master: ") &&
                        Has("were compiled differently") && Has("], ZJIT on\n") && Has("ns/call"));
  const Result by_build =
      cli({"report", scratch.path("run.json"), "--baseline", "patch", "--format", "csv"});
  CHECK(by_build.cell("master/yjit", "10")["baseline"] == "patch/yjit");
  CHECK(by_build.cell("patch/yjit", "10")["baseline"] == "patch/nojit");
}

TEST_CASE("namesakes and odd paths and version managers") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch home;
  for (const char* folder : {"my rubies", ".rbenv/versions/trunk/bin", ".rubies/ruby-4.0/bin"}) {
    home.script(std::string(folder) + "/ruby", "exec " + ruby + " \"$@\"");
  }
  const Environment environment{{"HOME", home.folder()}, {"RBENV_ROOT", std::nullopt}};
  const Result result =
      quick_run({"--depths", "10", "-e", "a::~/my rubies/ruby;a::'~/my rubies/ruby'", "--rbenv",
                 "trunk,--jit", "--chruby", "c::4.0 --yjit", "-o", "~/my rubies/run.csv"},
                environment);
  INFO(result.err);
  REQUIRE(result.status == 0);
  CHECK(result.cell("a#2", "10")["baseline"] == "a");
  CHECK(number(result.cell("trunk,--jit", "10"), "ratio") > 3);
  CHECK(result.cell("c", "10")["verdict"] == "faster");
  CHECK(home.read("my rubies/run.csv") == result.out);

  const Result unknown = quick_run({"--rbenv", "1.8"}, environment);
  CHECK(unknown.status == 125);
  CHECK_THAT(unknown.err, Has("no Ruby '1.8'; it has trunk"));
}

TEST_CASE("a build's JIT options go to that JIT alone") {
  NEEDS_RUBY(ruby, "4.0");
  const Result result =
      quick_run({"--depths", "10", "--ruby", ruby + " --zjit-call-threshold=1000000000"});
  REQUIRE(result.status == 0);
  CHECK(number(result.cell("yjit", "10"), "ratio") > 3);
  CHECK(result.cell("zjit", "10")["status"] == "not-compiled");
}

TEST_CASE("no flag of a build is dropped or misread") {
  NEEDS_RUBY(ruby, "4.0");
  const auto run = [&](const char* flags) {
    return quick_run({"--depths", "10", "--jit", "yjit", "--ruby", ruby + flags});
  };
  CHECK(number(run(" --enable yjit").cell("yjit", "10"), "ratio") > 3);
  CHECK(run(" --jit-bogus=1").cell("yjit", "10")["status"] == "failed");
  CHECK_THAT(run(" --yjit-stats=quiet").err, Has("unfit for timing"));
}

TEST_CASE("a debug build is pointed out") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const auto notes = [&](const std::string& setting) {
    const std::string config =
        scratch.write("config.rb", "require 'rbconfig'; RbConfig::CONFIG" + setting);
    return cli({"run", "--depths", "1", "--precision", "50%", "-e",
                fmt::format("a::{} -r{}", ruby, config)})
        .out;
  };
  CHECK_THAT(notes("['cppflags'] = '-DRUBY_DEBUG=1'"),
             Has("unfit for timing") && Has("RUBY_DEBUG"));
  CHECK_THAT(notes("['optflags'] = '-O0'"), Has("unfit for timing"));
  CHECK_THAT(notes("['ZJIT_SUPPORT'] = 'dev'"), Has("unfit for timing"));
  CHECK_THAT(notes("['cppflags'] = '-DRUBY_DEBUG=0'"), !Has("unfit"));
}

TEST_CASE("the gate's exit statuses") {
  NEEDS_RUBY(ruby, "4.0");
  const auto gate = [&](const std::string& first, const std::string& second, Arguments more) {
    more.insert(more.end(), {"--depths", "0,10", "-e",
                             fmt::format("a::{0} {1};b::{0} {2}", ruby, first, second)});
    return quick_run(more);
  };
  const Result slower = gate("--yjit", "", {"--fail-if-slower", "3%"});
  CHECK(slower.status == 1);
  CHECK_THAT(slower.err, Has("more than 3% slower: zsuper at depth 10, b/a"));
  CHECK(gate("--yjit", "--yjit", {"--fail-if-slower", "50%"}).status == 0);
  CHECK(gate("", "", {"--fail-if-slower", "0%", "--max-time", "1ms"}).status == 125);
  CHECK(gate("", "--yjit-call-threshold=1000000000", {"--fail-if-slower", "50%"}).status == 125);
  CHECK(gate("", "--no-such-flag", {"--fail-if-slower", "50%"}).status == 125);
  CHECK(quick_run({"-e", ruby, "--fail-if-slower", "3%"}).status == 2);
}

TEST_CASE("the gate compares builds mode by mode and passes nothing unseen") {
  NEEDS_RUBY(ruby, "4.0");
  NEEDS_RUBY(jitless, "2.5");
  const auto gate = [](const std::string& first, const std::string& second, Arguments more) {
    more.insert(more.end(), {"--ruby", "a::" + first, "--ruby", "b::" + second, "--depths", "10",
                             "--fail-if-slower", "100%"});
    return quick_run(more).status;
  };
  CHECK(gate(ruby, ruby, {"--baseline", "a/yjit"}) == 0);
  CHECK(gate(ruby, ruby + " --yjit-call-threshold=1000000000", {"--baseline", "a/nojit"}) == 125);
  CHECK(gate(ruby, jitless, {}) == 125);
  CHECK(gate(jitless, jitless, {"--shape", "forward"}) == 125);
}

TEST_CASE("workers run over ssh whatever the remote environment says") {
  NEEDS_RUBY(ruby, "4.0");
  NEEDS(Sshd::available(), "sshd");
  const Sshd sshd("SetEnv RUBYOPT=--yjit");
  const Result result = quick_run({"--depths", "10", "--ruby", sshd.client() + ' ' + ruby});
  INFO(result.out << result.err);
  REQUIRE(result.status == 0);
  CHECK(number(result.cell("yjit", "10"), "ratio") > 3);
  CHECK(number(result.cell("zjit", "10"), "processes") >= 10);
}

TEST_CASE("a remote worker that hangs ends when the driver is killed") {
  NEEDS_RUBY(ruby, "4.0");
  NEEDS(Sshd::available(), "sshd");
  const Scratch scratch;
  const std::string tag = "REMOTE=" + scratch.folder();
  const Sshd sshd("SetEnv " + tag);
  bool stuck = false;
  const Child driver(
      supercall_command({"run", "-v", "-e", sshd.client() + ' ' + ruby, "--file",
                         scratch.write("hang.yml", "benchmark: warn('stuck'); loop {}")}),
      {}, [&](std::string_view line) { stuck |= line.ends_with("] stuck"); });
  REQUIRE(wait_until([&] { return stuck; }, Clock::now() + 60s));
  REQUIRE(!tagged_processes(tag).empty());
  driver.signal(SIGKILL);
  CHECK(eventually([&] { return tagged_processes(tag).empty(); }));
}

}  // namespace
}  // namespace supercall::testing
