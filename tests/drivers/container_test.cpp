#include <algorithm>
#include <csignal>

#include "results/model/record_file.hpp"
#include "results/text/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/engine.hpp"
#include "tests/support/faults.hpp"
#include "tests/support/parts.hpp"

namespace supercall::testing {
namespace {

using namespace std::chrono_literals;

void measures_in_an_image(const Engine& engine, const std::string& name) {
  const Scratch scratch;
  const Result result = quick_run({"--depths", "10", "--engine", name, "--ruby", Engine::kRubyImage,
                                   "--jit", "yjit", "-o", scratch.path("run.json"), "-v"},
                                  engine.environment());
  INFO(result.err);
  REQUIRE(result.status == 0);
  CHECK(number(result.cell("yjit", "10"), "ratio") > 2);
  CHECK(number(result.cell("yjit", "10"), "processes") >= kMinProcesses);
  // One container for each executable, however many processes.
  CHECK(std::ranges::count_if(split(result.err, '\n'), [](std::string_view line) {
          return line.find("--network=none") != std::string_view::npos;
        }) == 2);
  const Record record = parse_record(scratch.read("run.json"), "run.json");
  const Result id = engine.run({"image", "inspect", "--format", "{{.Id}}", "localhost/ruby:test"});
  CHECK_THAT(record.executables[0].identity, Has(std::string(trim(id.out))));
  CHECK(record.executables[0].machine == record.machine);
  CHECK(record.executables[1].pinned);
  CHECK(engine.containers().empty());
}

void ignores_the_images_jit_settings(const Engine& engine, const std::string& name) {
  engine.import("docker://localhost/eager:test", "ENV RUBY_YJIT_ENABLE=1");
  const Result result =
      quick_run({"--depths", "10", "--engine", name, "--ruby", "docker://localhost/eager:test"},
                engine.environment());
  INFO(result.err);
  REQUIRE(result.status == 0);
  CHECK(number(result.cell("yjit", "10"), "ratio") > 2);
  CHECK(result.cell("zjit", "10")["status"] == "ok");
}

void explains_an_image_without_ruby(const Engine& engine, const std::string& name) {
  const Result result =
      quick_run({"--engine", name, "--ruby", Engine::kEmptyImage}, engine.environment());
  CHECK(result.status == 125);
  CHECK_THAT(result.err, Has("is not a working Ruby") && Has("not found"));
  CHECK(engine.containers().empty());
}

// The job never returns, so the worker does not notice that its input has ended.
void leaves_no_container(const Engine& engine, const std::string& name, int signal) {
  const Scratch scratch;
  bool stuck = false;
  const Child driver(
      supercall_command({"run", "-v", "--engine", name, "-e", Engine::kRubyImage, "--file",
                         scratch.write("hang.yml", "benchmark: warn('stuck'); sleep")},
                        engine.environment()),
      {}, [&](std::string_view line) { stuck |= line.ends_with("] stuck"); });
  REQUIRE(wait_until([&] { return stuck; }, Clock::now() + 60s));
  REQUIRE(!engine.containers().empty());
  driver.signal(signal);
  REQUIRE(wait_until([&] { return driver.ending().has_value(); }, Clock::now() + 60s));
  CHECK(eventually([&] { return engine.containers().empty(); }));
}

void try_engine(const std::string& name) {
  NEEDS(Engine::available(name), name + ", Ruby 4.0 and root");
  const Engine engine(name);
  measures_in_an_image(engine, name);
  ignores_the_images_jit_settings(engine, name);
  explains_an_image_without_ruby(engine, name);
  leaves_no_container(engine, name, SIGINT);
  leaves_no_container(engine, name, SIGKILL);

  // Nothing listens on this port, so the pull stays on this machine and fails.
  const Result unknown =
      quick_run({"--engine", name, "--ruby", "docker://127.0.0.1:1/absent"}, engine.environment());
  CHECK(unknown.status == 125);
  CHECK_THAT(unknown.err, Has("pulling 127.0.0.1:1/absent") && Has("could not pull it"));
}

TEST_CASE("workers run in a Docker image") { try_engine("docker"); }

TEST_CASE("workers run in a Podman image") { try_engine("podman"); }

TEST_CASE("a missing or stopped engine is named") {
  const Scratch scratch;
  const Result missing = quick_run({"--ruby", "docker://ruby"}, {{"PATH", scratch.folder()}});
  CHECK(missing.status == 125);
  CHECK_THAT(missing.err, Has("needs docker or podman on PATH"));

  const std::string clients = installed_part("docker/usr/bin");
  NEEDS(!clients.empty(), "docker");
  const Result stopped =
      quick_run({"--ruby", "docker://ruby"},
                {{"PATH", clients}, {"DOCKER_HOST", "unix://" + scratch.path("none.sock")}});
  CHECK(stopped.status == 125);
  CHECK_THAT(stopped.err, Has("the docker engine is stopped"));
}

}  // namespace
}  // namespace supercall::testing
