#include <algorithm>
#include <filesystem>

#include "drivers/doctor/checks.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/engine.hpp"
#include "tests/support/parts.hpp"

namespace supercall::testing {
namespace {

namespace fs = std::filesystem;

// A PATH with only what a test puts there, so that the machine's own engines are never asked.
class Bare {
 public:
  Bare() { fs::create_directory(scratch.path("bin")); }

  void add(const std::string& program) const {
    fs::create_symlink(program, fs::path(scratch.path("bin")) / fs::path(program).filename());
  }

  [[nodiscard]] std::map<std::string, CsvRow> doctor(Environment environment = {}) const {
    environment["PATH"] = scratch.path("bin");
    environment["HOME"] = scratch.folder();
    environment["RBENV_ROOT"] = scratch.path("rbenv");
    const Result result = cli({"doctor", "--format", "csv"}, environment);
    INFO(result.err);
    REQUIRE(result.status == 0);
    std::map<std::string, CsvRow> by_name;
    for (const CsvRow& row : result.csv()) by_name[row.at("name")] = row;
    return by_name;
  }

  Scratch scratch;
};

Finding named(const Findings& findings, const std::string& name) {
  const auto found = std::ranges::find(findings, name, &Finding::name);
  REQUIRE(found != findings.end());
  return *found;
}

}  // namespace

TEST_CASE("doctor lists the Rubies and the JITs that work") {
  NEEDS_RUBY(newest, "4.0");
  NEEDS_RUBY(without_compiler, "3.2");
  const Bare machine;
  machine.add(newest);
  fs::create_directories(machine.scratch.path("rbenv/versions"));
  fs::create_directory_symlink(installed_part("ruby-3.2"),
                               machine.scratch.path("rbenv/versions/old"));
  const std::string broken =
      machine.scratch.script(".rubies/broken/bin/ruby", "echo oops >&2; exit 3");
  auto rows = machine.doctor();
  const std::string ruby = machine.scratch.path("bin/ruby");
  CHECK_THAT(rows[ruby]["detail"], Has("ruby 4.0"));
  CHECK(rows[ruby + " yjit"]["status"] == "ok");
  CHECK(rows[ruby + " zjit"]["status"] == "ok");
  const std::string old = machine.scratch.path("rbenv/versions/old/bin/ruby");
  CHECK(rows[old]["status"] == "ok");
  CHECK_FALSE(rows.contains(old + " yjit"));
  CHECK_THAT(rows[old + " mjit"]["remedy"], Has("C compiler"));
  CHECK(rows[broken]["status"] == "unavailable");
  CHECK_THAT(rows[broken]["remedy"], Has("oops"));
}

TEST_CASE("doctor names what is missing") {
  auto rows = Bare().doctor();
  CHECK_THAT(rows["perf"]["remedy"], Has("install it"));
  CHECK_FALSE(rows.contains("cycles"));
  for (const char* engine : {"docker", "podman", "jsc"}) {
    CHECK(rows[engine]["detail"] == "not on PATH");
  }
  CHECK(rows["load"]["section"] == "noise");
}

TEST_CASE("doctor tries perf's events and jsc") {
  NEEDS(!find_program("perf").empty(), "perf");
  NEEDS(!find_program("jsc").empty(), "jsc");
  const Bare machine;
  for (const char* program : {"perf", "true", "jsc"}) machine.add(find_program(program));
  auto rows = machine.doctor();
  CHECK(rows["jsc"]["status"] == "ok");
  const Result direct = run_command({{"perf", "stat", "-e", "task-clock,cycles", "true"}});
  NEEDS(direct.status == 0, "permission to use perf");
  CHECK(rows["task-clock"]["status"] == "ok");
  const bool has_cycles = direct.err.find("not supported") == std::string::npos;
  CHECK(rows["cycles"]["status"] == (has_cycles ? "ok" : "unavailable"));
}

TEST_CASE("doctor tells a running engine from a stopped one") {
  NEEDS(Engine::available("docker"), "Docker");
  const Engine engine("docker");
  const Bare machine;
  machine.add(installed_part("docker/usr/bin/docker"));
  Environment environment = engine.environment();
  CHECK(machine.doctor(environment)["docker"]["status"] == "ok");
  environment["DOCKER_HOST"] = "unix://" + machine.scratch.path("dead.sock");
  CHECK_THAT(machine.doctor(environment)["docker"]["remedy"], Has("is stopped"));
}

TEST_CASE("doctor reads the settings that add noise and leaves them alone") {
  const Scratch root;
  const auto check = [&](const std::string& name) {
    return named(check_noise(4, root.folder()), name);
  };
  for (const Finding& finding : check_noise(4, root.folder()))
    CHECK(finding.health == Health::unknown);

  const std::string cpus = "sys/devices/system/cpu/";
  root.write(cpus + "cpu0/cpufreq/scaling_governor", "performance\n");
  root.write(cpus + "cpufreq/boost", "0\n");
  root.write(cpus + "smt/active", "0\n");
  root.write("proc/loadavg", "0.10 3.00 3.00 1/100 42\n");
  root.write("proc/cpuinfo", "flags\t: fpu sse\n");
  for (const Finding& finding : check_noise(4, root.folder())) CHECK(finding.health == Health::ok);

  root.write(cpus + "cpu1/cpufreq/scaling_governor", "powersave\n");
  root.write(cpus + "cpufreq/boost", "1\n");
  root.write(cpus + "smt/active", "1\n");
  root.write("proc/loadavg", "3.10 0.00 0.00 1/100 42\n");
  root.write("proc/cpuinfo", "flags\t: fpu hypervisor sse\n");
  for (const Finding& finding : check_noise(4, root.folder()))
    CHECK(finding.health == Health::noisy);
  CHECK(check("governor").detail == "performance, powersave");
  CHECK_THAT(check("turbo").remedy, Has("echo 0") && Has("cpufreq/boost"));
  CHECK(root.read(cpus + "cpufreq/boost") == "1\n");

  // Intel's setting is the other way round.
  root.write(cpus + "intel_pstate/no_turbo", "1\n");
  CHECK(check("turbo").health == Health::ok);
  root.write(cpus + "intel_pstate/no_turbo", "0\n");
  CHECK_THAT(check("turbo").remedy, Has("echo 1") && Has("no_turbo"));
}

}  // namespace supercall::testing
