#pragma once

#include <memory>
#include <string>

#include "tests/support/cli.hpp"

namespace supercall::testing {

// A real Docker or Podman of the test's own, with private state and no network.
class Engine {
 public:
  // An image of Ruby 4.0 whose entrypoint is not Ruby, and one without Ruby.
  static constexpr const char* kRubyImage = "docker://localhost/ruby:test";
  static constexpr const char* kEmptyImage = "docker://localhost/empty:test";

  // Needs root, the engine and Ruby 4.0.
  static bool available(const std::string& name);

  // "docker" or "podman". Starts it and imports the images.
  explicit Engine(std::string name);
  ~Engine();
  Engine(const Engine&) = delete;
  Engine& operator=(const Engine&) = delete;
  Engine(Engine&&) = delete;
  Engine& operator=(Engine&&) = delete;

  // What makes the `docker` or `podman` command use this engine.
  [[nodiscard]] const Environment& environment() const { return environment_; }
  // Runs that command.
  Result run(Arguments arguments) const;
  // The ids of all containers, running or not.
  [[nodiscard]] std::string containers() const;
  // Makes a variant of the Ruby image, with a Dockerfile instruction such as "ENV A=b".
  void import(const std::string& image, const std::string& change) const;

 private:
  void start_docker();
  void configure_podman();

  std::string name_;
  Scratch scratch_;
  Environment environment_;
  std::unique_ptr<Child> daemon_;
};

}  // namespace supercall::testing
