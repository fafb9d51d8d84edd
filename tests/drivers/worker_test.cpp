#include <fmt/format.h>

#include <set>

#include "drivers/runtime/launch.hpp"
#include "drivers/worker/protocol.hpp"
#include "generators/workload.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/parts.hpp"

namespace supercall::testing {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kHello =
    "echo '@supercall 1 hello 1 nojit respawn gc - - .'; read request; ";

// What a worker that is this shell code answers to one order.
Timing ask(const std::string& code, Clock::duration timeout = 20s) {
  PipeWorker worker(Launch{{"sh", "-c", code}}.connection(), {.timeout = timeout});
  worker.load("");
  return worker.ask(Time{{{5, 1, 0, 10, 10}}}).timings.at(0);
}

std::string after_hello(std::string_view code) { return std::string(kHello).append(code); }

TEST_CASE("an answer is found among banners and floods") {
  const Timing timing = ask("echo Welcome; echo 'times 1 2 3'; " + after_hello(R"(
    yes noise | head -c 5000000 >&2; head -c 5000000 /dev/zero
    printf '\n@supercall 2 times 0 9 ; 10 30 70 0 0 2500 3 1 - .\r\n')"));
  CHECK(timing.empty_ns == 30);
  CHECK(timing.call_ns == 70);
  CHECK(timing.objects == 3);
}

TEST_CASE("a worker that misbehaves is an error with its cause") {
  CHECK_THROWS_WITH(ask("echo 'bad flag' >&2; exit 3"),
                    Has("status 3 before it was ready") && Has("bad flag"));
  CHECK_THROWS_WITH(ask(after_hello("echo '[BUG] oops' >&2; seq 500 >&2; kill -SEGV $$")),
                    Has("signal 11") && Has("[BUG] oops"));
  CHECK_THROWS_WITH(ask(after_hello("printf '@supercall 2 times 0 9 ; 10 30 70 0 0 2500 3 1'")),
                    Has("middle of an answer"));
  CHECK_THROWS_WITH(ask(after_hello("echo '@supercall 2 times 0 9 ; 10 30 70 .'; read x")),
                    Has("garbled"));
  CHECK_THROWS_WITH(
      ask(after_hello("echo '@supercall 7 times 0 9 ; 10 1 2 0 0 9 0 0 - .'; read x")),
      Has("garbled"));
  CHECK_THROWS_WITH(
      ask(after_hello("echo '@supercall 2 times 0 9 ; 10 -4 2 0 0 9 0 0 - .'; read x")),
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
  PipeWorker worker(Launch{{ruby}}.connection(), {});
  const Scratch scratch;
  const Job job{
      .preludes = {fmt::format("File.write('{}', [$seen, ENV['SEEN'], Dir.pwd == '/'].inspect)\n"
                               "$seen = ENV['SEEN'] = 'x'; Dir.chdir('/')\n",
                               scratch.path("seen"))}};
  std::set<std::string> layouts;
  std::set<int> pids;
  for (int process = 0; process < 3; ++process) {
    worker.load(worker_program(Workload::of(job), {}));
    layouts.insert(worker.ask(ReadFile{"/proc/self/maps", 0, 12}));
    CHECK(scratch.read("seen") == "[nil, nil, false]");
    pids.insert(worker.pid().value());
  }
  CHECK(layouts.size() == 3);
  CHECK(pids.size() == 1);
}

TEST_CASE("the worker's own work between windows neither compiles nor interrupts a loop") {
  NEEDS_RUBY(ruby, "4.0");
  PipeWorker worker(Launch{{ruby, "--disable-gems", "--yjit-stats=quiet"}}.connection(), {});
  const Job job{
      .preludes = {"exits = -> { RubyVM::YJIT.runtime_stats[:side_exit_count] }\nseen = []\n"},
      .script = "Object.new",
      .teardown = "seen << exits.call; raise 'exited' if seen.uniq.size > 1\n"};
  worker.load(worker_program(Workload::of(job), {}));
  const auto run = [&](std::int64_t repeats, std::int64_t calls) {
    return worker.ask(Time{{{0, repeats, 0, 2, calls}}});
  };
  run(40, 4);
  run(2, 100'000);
  worker.ask(TearDown{});
  const std::int64_t compiled = run(1, 100'000).compilation;
  for (int slice = 0; slice < 3; ++slice) {
    const Timings reply = run(1, 100'000);
    CHECK(reply.timings[0].collections > 0);
    CHECK(reply.compilation == compiled);
  }
  CHECK_NOTHROW(worker.ask(TearDown{}));
}

TEST_CASE("every Ruby fits as many objects between collections on the stated heap") {
  const std::string version = GENERATE("2.5", "3.1", "3.3", "3.4", "4.0");
  NEEDS_RUBY(ruby, version);
  PipeWorker worker(Launch{{ruby}}.connection(), {});
  worker.load(worker_program(Workload::of(Job{.script = "Object.new"}), {}));
  const std::vector<int> sizes = worker.ask(Watch{0, 1'000, 1ms, 1ms}).object_sizes;
  CHECK(sizes == std::vector{40});
  CHECK(worker.ask(MakeRoom{sizes, 0.9}) == 2560 << 10);
  const Timing timing = worker.ask(Time{{{.calls = 3'000'000}}}).timings.at(0);
  CHECK(timing.objects / timing.collections == Approx(65'536).epsilon(0.1));
}

TEST_CASE("the protocol's two sides agree") {
  const Time request{{{5, 2, 0, 10, 20}, {7, 1, 4, 0, 3}}};
  CHECK(encode(request) == "time gc 5 2 0 10 20 7 1 4 0 3\n");
  const std::string answer = answer_to(encode(request), {}, [](const Order& order) {
    return Timing{.calls = order.calls, .call_ns = std::int64_t{100} * order.depth};
  });
  CHECK(std::get<Timings>(decode(request, answer)).timings.at(1).call_ns == 700);
  CHECK(parse_hello(hello_answer({7, "native", false, true, {"boot", "ns"}})).gc_off);
  CHECK(unframe(frame_of(frame(3, "value 41").substr(1)).value(), 3) == "value 41");
  CHECK(std::get<std::string>(decode(Identify{}, "value 41")) == "A");
  CHECK_THROWS_WITH(decode(Identify{}, "raised 41"), "raised A");
  CHECK_THROWS_AS(decode(Identify{}, "value 4"), MeasureError);
}

}  // namespace
}  // namespace supercall::testing
