#include "drivers/worker/pipe_worker.hpp"

#include <set>

#include "generators/workload.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/parts.hpp"

namespace supercall::testing {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kHello =
    "echo '@supercall 1 hello 1 nojit respawn - - .'; read request; ";

// What a worker that is this shell code answers to one order.
Timing ask(const std::string& code, Clock::duration timeout = 20s) {
  Worker worker({{"sh", "-c", code}}, {.timeout = timeout});
  worker.load("");
  const std::vector<Order> orders{{5, 1, 0, 10, 10}};
  return worker.time(orders).timings.at(0);
}

std::string after_hello(std::string_view code) { return std::string(kHello).append(code); }

TEST_CASE("an answer is found among banners and floods") {
  const Timing timing = ask("echo Welcome; echo 'times 1 2 3'; " + after_hello(R"(
    yes noise | head -c 5000000 >&2; head -c 5000000 /dev/zero
    printf '\n@supercall 2 times 0 ; 3 1 100 130 200 .\r\n')"));
  CHECK(timing.empty_ns == std::vector<std::int64_t>{30});
  CHECK(timing.call_ns == std::vector<std::int64_t>{70});
  CHECK(timing.objects == 3);
}

TEST_CASE("a worker that misbehaves is an error with its cause") {
  CHECK_THROWS_WITH(ask("echo 'bad flag' >&2; exit 3"),
                    Has("status 3 before it was ready") && Has("bad flag"));
  CHECK_THROWS_WITH(ask(after_hello("echo '[BUG] oops' >&2; seq 500 >&2; kill -SEGV $$")),
                    Has("signal 11") && Has("[BUG] oops"));
  CHECK_THROWS_WITH(ask(after_hello("printf '@supercall 2 times 0 ; 0 0 100 130 20'")),
                    Has("middle of an answer"));
  CHECK_THROWS_WITH(ask(after_hello("echo '@supercall 2 times 0 ; 0 0 100 130 .'; read x")),
                    Has("garbled"));
  CHECK_THROWS_WITH(ask(after_hello("echo '@supercall 7 times 0 ; 0 0 1 2 3 .'; read x")),
                    Has("garbled"));
  CHECK_THROWS_WITH(ask(after_hello("echo '@supercall 2 times 0 ; 0 0 9 5 7 .'; read x")),
                    Has("backwards"));
}

TEST_CASE("a worker that hangs or floods for ever is killed with its children") {
  const std::string tag = "HUNG_WORKER=" + std::to_string(Clock::now().time_since_epoch().count());
  for (const char* code : {"sleep 600 & sleep 600", "yes >&2", "yes"}) {
    CHECK_THROWS_AS(ask("export " + tag + "; " + after_hello(code), 300ms), WorkerTimeout);
    CHECK(eventually([&] { return tagged_processes(tag).empty(); }));
  }
}

TEST_CASE("a child that has just gone does not end the next one's wait") {
  for (int turn = 0; turn < 50; ++turn) {
    run_command({{"true"}});
    const Child sleeper({{"sleep", "600"}}, {});
    REQUIRE_FALSE(wait_until([&] { return sleeper.ending().has_value(); }, Clock::now() + 2ms));
  }
}

TEST_CASE("each load gives a fresh process behind the same pid") {
  const std::string version = GENERATE("2.5", "3.3", "4.0");
  NEEDS_RUBY(ruby, version);
  Worker worker({{ruby}}, {});
  std::set<std::string> layouts;
  std::set<int> pids;
  for (int process = 0; process < 3; ++process) {
    worker.load(idle_program());
    CHECK(worker.evaluate("[$seen, ENV['SEEN'], Dir.pwd == '/'].inspect") == "[nil, nil, false]");
    layouts.insert(worker.evaluate(
        "$seen = ENV['SEEN'] = 'x'; Dir.chdir('/'); File.read('/proc/self/maps')[0, 12]"));
    pids.insert(worker.pid().value());
  }
  CHECK(layouts.size() == 3);
  CHECK(pids.size() == 1);
}

TEST_CASE("the clock of long slices neither compiles nor interrupts a loop") {
  NEEDS_RUBY(ruby, "4.0");
  Worker worker({{ruby, "--disable-gems", "--yjit-stats=quiet"}}, {});
  worker.load(worker_program(Workload::of(*find_shape("initialize")), std::vector{1}));
  worker.evaluate("discount_waiting");
  const auto run = [&](std::int64_t repeats, std::int64_t calls) {
    return worker.time(std::vector<Order>{{1, repeats, 0, 2, calls}});
  };
  run(40, 4);
  const std::int64_t compiled = run(2, 100'000).compilation;
  const std::string exits = "RubyVM::YJIT.runtime_stats[:side_exit_count]";
  const std::string before = worker.evaluate(exits);
  for (int slice = 0; slice < 3; ++slice) {
    const Times times = run(1, 100'000);
    CHECK(times.timings[0].collections > 0);
    CHECK(times.compilation == compiled);
  }
  CHECK(worker.evaluate(exits) == before);
}

TEST_CASE("the protocol's two sides agree") {
  const std::vector<Order> orders{{5, 2, 0, 10, 20}, {7, 1, 4, 0, 3}};
  CHECK(time_request(parse_orders(time_request(orders, true)), true) ==
        "time gc 5 2 0 10 20 7 1 4 0 3\n");
  CHECK(unframe(frame_of(frame(3, "value 41").substr(1)).value(), 3) == "value 41");
  CHECK(parse_value("value 41") == "A");
  CHECK_THROWS_WITH(parse_value("raised 41"), "raised A");
  CHECK_THROWS_AS(parse_value("value 4"), MeasureError);
}

}  // namespace
}  // namespace supercall::testing
