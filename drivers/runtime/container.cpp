#include "drivers/runtime/container.hpp"

#include <fmt/format.h>

#include <random>

#include "drivers/process/capture.hpp"
#include "results/model/input_error.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view kScheme = "docker://";
constexpr auto kEnginePatience = 30s;
constexpr auto kPullPatience = 1h;

std::string inspect(const std::string& engine, const std::string& name) {
  const Captured result =
      capture({{engine, "image", "inspect", "--format", "{{.Id}}", name}}, kEnginePatience);
  return result.ending.ok() ? std::string(trim(result.output)) : "";
}

void pull(const std::string& engine, const std::string& name, const Log& log) {
  log.announce(fmt::format("pulling {}; this is not counted against --max-time", name));
  const auto show = [&](std::string_view line) { log.announce("  " + printable(line)); };
  const Child child({{engine, "pull", name}}, show, show);
  wait_until([&] { return child.ending().has_value(); }, Clock::now() + kPullPatience);
  if (const std::optional<Ending> ending = child.ending(); !ending || !ending->ok()) {
    throw MeasureError(fmt::format("{} has no image '{}' and could not pull it{}", engine, name,
                                   child.stderr_tail()));
  }
}

}  // namespace

std::optional<std::string> image_name(const std::string& program) {
  if (!program.starts_with(kScheme)) return std::nullopt;
  std::string name = program.substr(kScheme.size());
  if (name.empty() || name.starts_with('-')) {
    throw InputError(fmt::format("'{}' names no image; write docker://IMAGE", program));
  }
  return name;
}

std::string check_engine(const std::string& engine) {
  const char* const version = engine == "podman" ? "{{.Version.Version}}" : "{{.ServerVersion}}";
  const Captured result = capture({{engine, "info", "--format", version}}, kEnginePatience);
  if (!result.ending.ok() || trim(result.output).empty()) {
    throw MeasureError(
        fmt::format("the {} engine is stopped, or not yours to use (see --engine): '{} info' {}",
                    engine, engine, result.story));
  }
  return std::string(trim(result.output));
}

Image find_image(const std::string& name, std::string engine, const Log& log) {
  if (engine.empty()) {
    engine = find_program("docker").empty() ? "podman" : "docker";
    if (find_program(engine).empty()) {
      throw MeasureError(fmt::format("the image '{}' needs docker or podman on PATH", name));
    }
  }
  std::string id = inspect(engine, name);
  if (id.empty()) {
    check_engine(engine);
    pull(engine, name, log);
    id = inspect(engine, name);
  }
  if (id.empty()) throw MeasureError(fmt::format("{} has no image '{}'", engine, name));
  return {engine, id.starts_with("sha256:") ? id : "sha256:" + id};
}

Command container_command(const Image& image, const std::vector<std::string>& ruby_arguments) {
  std::random_device random;
  const std::string name = fmt::format("supercall-{:08x}{:08x}", random(), random());
  Command command{
      .arguments = {image.engine, "run", "--rm", "--interactive", "--name", name, "--network=none",
                    "--cap-drop=ALL", "--log-driver=none", "--security-opt=no-new-privileges",
                    "--no-healthcheck", "--entrypoint=ruby", image.id},
      .cleanup = {image.engine, "rm", "--force", "--volumes", name}};
  // Podman would wait ten seconds for it to stop.
  if (image.engine == "podman") command.cleanup.emplace_back("--time=0");
  command.arguments.insert(command.arguments.end(), ruby_arguments.begin(), ruby_arguments.end());
  return command;
}

}  // namespace supercall
