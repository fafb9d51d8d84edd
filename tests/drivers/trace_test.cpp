#include <algorithm>
#include <csignal>
#include <filesystem>

#include "generators/shape.hpp"
#include "results/text/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/engine.hpp"
#include "tests/support/parts.hpp"
#include "tests/support/sshd.hpp"

#define NEEDS_JSC(name)                         \
  const std::string name = find_program("jsc"); \
  NEEDS(!(name).empty(), "jsc")

namespace supercall::testing {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

constexpr const char* kHotRuby = "def one; 1; end\ndef two; one + one; end\n200.times { two }\n";
constexpr const char* kHotJavaScript =
    "function one() { return 1; }\nfunction two() { return one() + one(); }\nnoInline(two);\n"
    "for (let i = 0; i < 100000; i++) two();\n";

Result trace(const std::string& a, const std::string& b, Arguments rest,
             const Environment& environment = {}) {
  rest.insert(rest.begin(), {"trace", "-a", a, "-b", b, "--format", "csv"});
  return cli(rest, environment);
}

// "CATEGORY TIER CHANGE DECISION", a line each, from a trace that must have worked.
std::string changes(const Result& result) {
  INFO(result.err);
  REQUIRE(result.status == 0);
  std::string text;
  for (CsvRow row : result.csv()) {
    text +=
        row["category"] + ' ' + row["tier"] + ' ' + row["change"] + ' ' + row["decision"] + '\n';
  }
  return text;
}

void check_refused(const Result& result, int status, const std::string& cause) {
  CHECK(result.status == status);
  CHECK_THAT(result.err, Has(cause));
  CHECK(result.out.empty());
}

bool is_there(const std::string& path) { return fs::exists(fs::symlink_status(path)); }

}  // namespace

TEST_CASE("trace finds what an option changes in ZJIT") {
  NEEDS_RUBY(ruby, "4.0");
  const std::string found = changes(trace(ruby, ruby, {"--b-option", "--zjit-num-profiles=0"}));
  CHECK_THAT(found, Has("DirectSend zjit removed enter@chain.rb:7: SendWithoutBlockDirect :foo") &&
                        Has("Fallback zjit added enter@") && Has("Guard zjit removed") &&
                        Has("PatchPoint zjit removed") && !Has("0x"));
  const Scratch scratch;
  scratch.write("my test.rb", kHotRuby);
  CHECK_THAT(
      changes(trace(ruby + " --zjit-num-profiles=0", ruby,
                    {"--test", "'my test.rb'", "--cwd", scratch.folder(), "--filter", "ZJIT"})),
      Has("InlinedSend zjit added two@my test.rb:2: Object#one"));
}

TEST_CASE("trace finds the code path that a newer YJIT takes") {
  NEEDS_RUBY(older, "3.4");
  NEEDS_RUBY(newer, "4.0");
  CHECK_THAT(changes(trace(older, newer, {"--jit", "yjit", "--shape", "kwargs"})),
             Has("CodePath yjit removed foo@chain.rb:2: gen_send_dynamic") &&
                 Has("CodePath yjit added foo@chain.rb:2: gen_send_cfunc"));
}

TEST_CASE("trace finds what MJIT compiles and inlines") {
  NEEDS_RUBY(ruby, "3.1");
  const Scratch scratch;
  const std::string test = scratch.write(
      "t.rb",
      "def one; 1; end\ndef two; one; end\ndef rare; end\n20.times { two }\n6.times { rare }\n");
  const Result result = trace(ruby + " --mjit-min-calls=10", ruby + " --mjit-min-calls=5",
                              {"--test", "--disable-gems " + test, "-v"});
  CHECK_THAT(changes(result), Has("Compiled mjit added block in <main>@t.rb:5") &&
                                  Has("Inlined mjit added block in <main>@t.rb:5: rare@t.rb:3") &&
                                  !Has("two@"));
  CHECK_THAT(result.err, Has("JIT inline: one@"));
}

TEST_CASE("trace of equal Rubies is empty for every shape") {
  NEEDS_RUBY(ruby, "4.0");
  for (const Shape& shape : catalogue()) {
    for (const char* jit : {"yjit", "zjit"}) {
      INFO(shape.name << ' ' << jit);
      CHECK(changes(trace(ruby, ruby, {"--jit", jit, "--shape", shape.name})).empty());
    }
  }
}

TEST_CASE("trace leaves out all but the chain even if everything is compiled") {
  NEEDS_RUBY(ruby, "4.0");
  CHECK_THAT(changes(trace(ruby + " --yjit", ruby + " --yjit-call-threshold=1", {})),
             !Has("<main>") && !Has("<class") && !Has("<internal") && !Has("prelude"));
}

TEST_CASE("trace refuses a Ruby that fails or cannot trace") {
  NEEDS_RUBY(ruby, "4.0");
  NEEDS_RUBY(old, "3.3");
  check_refused(trace(ruby, old, {"--jit", "yjit"}), 125, "from Ruby 3.4 on");
  check_refused(trace(ruby, old, {"--jit", "zjit"}), 125, "built without zjit");
  check_refused(trace(old, old, {"--jit", "rjit"}), 125, "rjit logs no decisions");
  check_refused(trace(ruby, "/no/ruby", {"--jit", "yjit"}), 125, "build B: cannot run");
  check_refused(trace(ruby, ruby, {"--b-option", "--zjit-disable", "--jit", "zjit"}), 125,
                "compiled no method");
  const auto with_test = [&](const std::string& code) {
    return trace(ruby, ruby,
                 {"--jit", "zjit", "--timeout", "3s", "--test", "--disable-gems -e " + code});
  };
  check_refused(with_test("'def a; end; 99.times { a }; abort %(boom)'"), 125, "boom");
  check_refused(with_test("'Process.kill(:KILL, $$)'"), 125, "signal 9");
  check_refused(with_test("'def a; end; 99.times { a }; $stdout.reopen(IO::NULL)'"), 125,
                "redirects");
  CHECK(with_test("'def a; end; 99.times { a }; $stderr.reopen(IO::NULL, mode: %(w))'").status ==
        0);
  check_refused(with_test("sleep"), 125, "did not finish in 3 s");
}

TEST_CASE("trace refuses bad usage") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  check_refused(trace(ruby, ruby, {}), 2, "--jit");
  check_refused(trace(ruby, ruby + " --zjit", {"--jit", "yjit"}), 2, "options are zjit's");
  check_refused(trace(ruby, ruby, {"--jit", "yjit", "--filter", "FTL"}), 2, "no tier 'FTL'");
  check_refused(trace(ruby, ruby, {"--jit", "yjit", "--cwd", "/no/folder"}), 2, "not a folder");
  check_refused(trace(ruby, ruby, {"--depth", "5001"}), 2, "5000 at most");
  check_refused(trace(ruby, ruby, {"--test", " "}), 2, "it is empty");
  check_refused(trace(ruby, ruby, {"--test", "a.rb", "--depth", "2"}), 2, "--depth");
  check_refused(trace(ruby, "jsc", {}), 2, "only one of the builds is jsc");
  check_refused(trace("jsc", "jsc", {"--test-list", scratch.write("list", "\n \n")}), 2,
                "names no test");
  check_refused(trace(scratch.folder(), "jsc", {}), 125, "holds no jsc");
}

TEST_CASE("trace leaves no perf map or file behind however it ends") {
  NEEDS_RUBY(ruby, "4.0");
  const int signal = GENERATE(0, SIGINT, SIGKILL);
  const Scratch scratch;
  const Scratch temporary;
  scratch.write("t.rb", std::string(kHotRuby) + R"(
    Process.wait(child = fork { def three; end; 200.times { three } })
    File.write('draft', "#{$$} #{child}")
    File.rename('draft', 'pids')
    sleep if ARGV[0] != '0')");
  const Child driver(
      supercall_command({"trace", "-a", ruby, "-b", ruby, "--jit", "yjit", "--cwd",
                         scratch.folder(), "--test", "t.rb " + std::to_string(signal)},
                        {{"TMPDIR", temporary.folder()}}),
      {});
  REQUIRE(wait_until([&] { return is_there(scratch.path("pids")); }, Clock::now() + 60s));
  if (signal != 0) driver.signal(signal);
  REQUIRE(wait_until([&] { return driver.ending().has_value(); }, Clock::now() + 60s));
  CHECK(driver.ending().value_or(Ending{}).ok() == (signal == 0));
  CHECK(wait_until([&] { return temporary.list().empty(); }, Clock::now() + 30s));
  const std::string pids = scratch.read("pids");
  for (const std::string_view pid : words(pids)) {
    CHECK_FALSE(is_there("/tmp/perf-" + std::string(pid) + ".map"));
    // An orphan may stay a zombie, which has no program.
    CHECK_FALSE(fs::exists("/proc/" + std::string(pid) + "/exe"));
  }
}

TEST_CASE("trace takes an image and sends the test there") {
  const std::string name = GENERATE("docker", "podman");
  NEEDS(Engine::available(name), name);
  const Engine engine(name);
  const std::string ruby = ruby_path("4.0");
  engine.import("docker://localhost/eager:test", "ENV RUBY_YJIT_ENABLE=1");
  CHECK(changes(trace(ruby, Engine::kRubyImage, {"--engine", name, "--jit", "yjit"},
                      engine.environment()))
            .empty());
  const Scratch scratch;
  scratch.write("sub/t.rb", kHotRuby);
  CHECK_THAT(changes(trace(ruby, "docker://localhost/eager:test",
                           {"--engine", name, "--b-option", "--zjit-num-profiles=0", "--test",
                            "--disable-gems sub/t.rb", "--cwd", scratch.folder()},
                           engine.environment())),
             Has("InlinedSend zjit removed two@t.rb:2: Object#one") && !Has("Compiled"));
  CHECK(engine.containers().empty());
}

TEST_CASE("trace takes a Ruby over ssh and tidies up there") {
  NEEDS_RUBY(ruby, "4.0");
  NEEDS(Sshd::available(), "sshd");
  const Sshd sshd("SetEnv RUBYOPT=--yjit");
  const std::string remote = sshd.client() + ' ' + ruby;
  CHECK_THAT(changes(trace(ruby, remote, {"--b-option", "--zjit-num-profiles=0"})),
             Has("DirectSend zjit removed"));
  const Scratch scratch;
  scratch.write("t.rb", std::string(kHotRuby) +
                            "File.write('draft', $$); File.rename('draft', ARGV[0]); sleep");
  const Child driver(supercall_command({"trace", "-a", remote, "-b", ruby, "--jit", "yjit", "--cwd",
                                        scratch.folder(), "--test", "t.rb 'my pid'"}),
                     {});
  REQUIRE(wait_until([&] { return is_there(scratch.path("my pid")); }, Clock::now() + 60s));
  const std::string map = "/tmp/perf-" + scratch.read("my pid") + ".map";
  CHECK(is_there(map));
  driver.signal(SIGKILL);
  CHECK(wait_until([&] { return !is_there(map); }, Clock::now() + 30s));
  CHECK_FALSE(fs::exists("/proc/" + scratch.read("my pid") + "/exe"));
}

TEST_CASE("trace finds what an option changes in jsc") {
  NEEDS_JSC(jsc);
  const std::string folder = fs::path(jsc).parent_path();
  CHECK(changes(trace(folder, jsc, {})).empty());
  const Result result =
      trace(folder, jsc, {"--b-option", "--maximumInliningDepth=2", "--filter", "FTL", "-v"},
            {{"JSC_useSourceProviderCache", "1"}, {"UNRELATED", "private"}});
  CHECK_THAT(changes(result),
             Has("InlineCall FTL removed Callee: foo#") && !Has("DFG") && !Has("<global>"));
  CHECK_THAT(result.err, Has("[A] $ " + jsc) && Has("[B] folder: ") &&
                             Has("[A] [InlineCall][DFG]") && Has("DYLD_FRAMEWORK_PATH=" + folder) &&
                             Has("JSC_useSourceProviderCache=1") && !Has("UNRELATED"));
}

TEST_CASE("trace runs each line of a test list and goes on after a failure") {
  NEEDS_JSC(jsc);
  const Scratch scratch;
  scratch.write("cli.js", std::string(R"(
    if (!["plain", "it's \\ \"odd\""].includes(testList)) throw new Error("no test " + testList);
    print("[Printed][DFG] " + Math.random());
  )") + kHotJavaScript);
  const std::string list =
      scratch.write("list", "\xEF\xBB\xBFplain\r\n\r\n';quit();'\r\n it's \\ \"odd\" \r\n");
  const Result result = trace(
      jsc, jsc,
      {"--b-option", "--maximumInliningDepth=1", "--test-list", list, "--cwd", scratch.folder()});
  CHECK(result.status == 125);
  CHECK_THAT(result.err, Has("no test ';quit();'"));
  std::vector<std::string> tests;
  for (CsvRow row : result.csv()) {
    CHECK(row["category"] == "InlineCall");
    if (std::ranges::count(tests, row["test"]) == 0) tests.push_back(row["test"]);
  }
  CHECK(tests == Arguments{"plain", R"(it's \ "odd")"});
}

TEST_CASE("trace refuses a jsc that fails or cannot trace") {
  NEEDS_JSC(jsc);
  check_refused(trace(jsc, jsc, {"--b-option", "--noSuchOption=1"}), 125,
                "the option --noSuchOption=1");
  check_refused(trace(jsc, jsc, {"--b-option", "--useJIT=0"}), 125, "its JIT is off");
  check_refused(trace(jsc, jsc, {"--test", "-e '(async () => { await 0; throw `late`; })()'"}), 125,
                "unhandled: late");
  check_refused(trace(jsc, jsc, {"--test", "missing.js"}), 125, "missing.js");
  check_refused(trace(jsc, jsc, {"--test", "-e 'for (;;);'", "--timeout", "1s"}), 125,
                "did not finish");
  check_refused(trace(jsc, "true", {"--jit", "jsc"}), 125, "cannot trace");
}

}  // namespace supercall::testing
