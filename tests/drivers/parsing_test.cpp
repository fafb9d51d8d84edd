#include <algorithm>
#include <random>

#include "drivers/cli/values.hpp"
#include "drivers/process/files.hpp"
#include "drivers/runtime/jit.hpp"
#include "drivers/runtime/spec.hpp"
#include "generators/workload.hpp"
#include "results/model/input_error.hpp"
#include "results/text/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"

namespace supercall::testing {
namespace {

using namespace std::chrono_literals;

std::string random_text(std::mt19937_64& random, const std::vector<std::string>& pieces) {
  std::string text;
  for (std::uint64_t left = random() % 9; left > 0; --left)
    text += pieces[random() % pieces.size()];
  return text;
}

TEST_CASE("depth lists") {
  CHECK(parse_depths("50, 0,1,10..30:10,1") == std::vector{0, 1, 10, 20, 30, 50});
  CHECK(parse_depths("2..4") == std::vector{2, 3, 4});
  for (const char* bad :
       {"", "-1", "1..", "5..1", "1..5:0", "1.5", "100001", "99999999999999999999", "0..100000"}) {
    INFO(bad);
    CHECK_THROWS_AS(parse_depths(bad), InputError);
  }
}

TEST_CASE("any depth list parses or is refused") {
  std::mt19937_64 random(1);
  int parsed = 0;
  for (int turn = 0; turn < 5000; ++turn) {
    try {
      const std::vector<int> depths = parse_depths(
          random_text(random, {"0", "7", "42", "99999", ",", "..", ":", "-", " ", "x"}));
      REQUIRE(std::ranges::adjacent_find(depths, std::greater_equal{}) == depths.end());
      REQUIRE(
          (depths.front() >= 0 && depths.back() <= kMaxDepth && depths.size() <= kMaxDepthCount));
      ++parsed;
    } catch (const InputError& error) {
      REQUIRE(!std::string_view(error.what()).empty());
    }
  }
  CHECK(parsed > 200);
}

TEST_CASE("percentages and times") {
  CHECK(parse_percent("2.5%", 0, 1) == Approx(0.025));
  CHECK(parse_percent("3", 0, 1) == Approx(0.03));
  CHECK_THROWS_WITH(parse_percent("0.02", 0, 1), Has("0.02% or 2%"));
  CHECK_THROWS_AS(parse_percent("2,5%", 0, 1), InputError);
  CHECK(parse_duration("1.5m") == 90s);
  CHECK(parse_duration("250ms") == 250ms);
  for (const char* bad : {"0", "-1s", "nan", "1e99", "3 weeks"})
    CHECK_THROWS_AS(parse_duration(bad), InputError);
}

TEST_CASE("executables as benchmark-driver and ruby-bench users spell them") {
  const std::vector<Spec> specs =
      parse_specs("base::ruby; jit::/opt/r/ruby --yjit -e 'a;b' ;trunk,--jit,-w;");
  REQUIRE(specs.size() == 3);
  CHECK(specs[0].name == "base");
  CHECK(specs[1].command == Arguments{"/opt/r/ruby", "--yjit", "-e", "a;b"});
  CHECK(specs[2].name == "trunk,--jit,-w");
  CHECK(specs[2].command == Arguments{"trunk", "--jit", "-w"});
  CHECK(parse_spec("old::docker://ruby:3.4 --yjit").command ==
        Arguments{"docker://ruby:3.4", "--yjit"});
  CHECK(parse_spec("ssh fe80::1 ~/ruby").command == Arguments{"ssh", "fe80::1", "~/ruby"});
  CHECK(parse_spec("~/ruby").command == Arguments{expand_home("~") + "/ruby"});
  for (const char* bad : {"", "a::", "::ruby", "ruby 'open"})
    CHECK_THROWS_AS(parse_specs(bad), InputError);
}

TEST_CASE("any executable spec parses or is refused and quoting round-trips") {
  std::mt19937_64 random(2);
  const std::vector<std::string> pieces{"a",  "/b", " ",  "::", ";", "'",
                                        "\"", "\\", ",-", "$",  "é", "\n"};
  for (int turn = 0; turn < 5000; ++turn) {
    const Arguments command{"ruby", random_text(random, pieces), random_text(random, pieces)};
    REQUIRE(shell_split(shell_join(command)) == command);
    try {
      for (const Spec& spec : parse_specs(random_text(random, pieces))) {
        REQUIRE((!spec.name.empty() && !spec.command.at(0).empty()));
      }
    } catch (const InputError& error) {
      REQUIRE(!std::string_view(error.what()).empty());
    }
  }
}

TEST_CASE("which JIT a command asks for") {
  CHECK(jit_asked_for({"ruby", "-w"}).empty());
  CHECK(jit_asked_for({"--yjit-call-threshold=1"}) == "yjit");
  CHECK(jit_asked_for({"--enable", "zjit"}) == "zjit");
  CHECK(jit_asked_for({"--jit"}) == "jit");
  CHECK(jit_asked_for({"--yjit", "--disable-yjit"}).empty());
  CHECK(jit_asked_for({"--yjit-disable", "--yjit-stats"}).empty());
  CHECK(without_jit_settings("-w --yjit -rset --enable=jit").at("RUBYOPT") == "-w -rset");
  CHECK_FALSE(without_jit_settings("-w").contains("RUBYOPT"));
  CHECK(version_at_least("3.10.0", "3.4"));
  CHECK_FALSE(version_at_least("2.6.6", "2.7.0-preview1"));
}

}  // namespace
}  // namespace supercall::testing
