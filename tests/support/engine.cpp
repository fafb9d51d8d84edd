#include "tests/support/engine.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <filesystem>
#include <stdexcept>

#include "drivers/runtime/container.hpp"
#include "tests/support/parts.hpp"

namespace supercall::testing {
namespace {

using namespace std::chrono_literals;

void require(const Result& result) {
  if (result.status != 0) throw std::runtime_error("cannot set the engine up: " + result.err);
}

}  // namespace

bool Engine::available(const std::string& name) {
  const std::string program =
      name == "docker" ? installed_part("docker/usr/sbin/dockerd") : find_program(name);
  return ::geteuid() == 0 && !program.empty() && !ruby_path("4.0").empty();
}

Engine::Engine(std::string name) : name_(std::move(name)) {
  if (name_ == "docker") {
    start_docker();
  } else {
    configure_podman();
  }
  // The Ruby keeps its path, which is built into it.
  require(run_command(
      {{"sh", "-ec", R"(
    libc=$(ldd "$1/bin/ruby" | grep -o ' /lib[^ ]*\|	/lib[^ ]*')
    tar -chf "$2/ruby.tar" "$1/bin/ruby" "$1"/lib/lib*.so.? "$1"/lib/libruby*.so.?.? \
      "$1"/lib/libgmp.so.?? "$1"/lib/ruby/4* $libc
    tar -cf "$2/empty.tar" -C "$2" config)",
        "sh", std::filesystem::canonical(installed_part("ruby-4.0")), scratch_.folder()}}));
  import(kRubyImage, R"(ENTRYPOINT ["/no/such/entrypoint"])");
  require(run({"import", scratch_.path("empty.tar"), image_name(kEmptyImage).value()}));
}

void Engine::start_docker() {
  const std::string parts = installed_part("docker");
  const std::string socket = "unix://" + scratch_.path("docker.sock");
  environment_ = {
      {"DOCKER_HOST", socket},
      {"DOCKER_CONTEXT", std::nullopt},
      {"DOCKER_CONFIG", scratch_.path("client")},
      {"PATH", fmt::format("{0}/usr/bin:{0}/usr/sbin:{1}", parts, std::getenv("PATH"))}};
  // Its own containerd, even where the machine has one.
  const std::string containerd = scratch_.path("containerd.sock");
  scratch_.write("containerd.toml",
                 fmt::format("version = 2\nroot = '{0}/root'\nstate = '{0}/state'\n"
                             "disabled_plugins = ['io.containerd.grpc.v1.cri', "
                             "'io.containerd.internal.v1.opt']\n[grpc]\naddress = '{1}'\n",
                             scratch_.folder(), containerd));
  daemon_ = std::make_unique<Child>(
      Command{{"sh",
               "-c",
               R"(
        containerd --config "$0/containerd.toml" &
        until [ -S "$0/containerd.sock" ]; do sleep 0.05; done
        exec dockerd "$@")",
               scratch_.folder(),
               "--host",
               socket,
               "--containerd",
               containerd,
               "--config-file",
               scratch_.write("config", fmt::format(R"({{"deprecated-key-path": "{}"}})",
                                                    scratch_.path("key"))),
               "--data-root",
               scratch_.path("data"),
               "--exec-root",
               scratch_.path("run"),
               "--pidfile",
               scratch_.path("pid"),
               "--bridge=none",
               "--iptables=false",
               "--ip-forward=false",
               "--ip-masq=false"},
              environment_},
      LineHandler{});
  const auto ready = [&] { return std::filesystem::exists(scratch_.path("docker.sock")); };
  wait_until([&] { return ready() || daemon_->ending(); }, Clock::now() + 60s);
  if (!ready() || run({"info"}).status != 0) {
    throw std::runtime_error("dockerd did not start" + daemon_->stderr_tail());
  }
}

void Engine::configure_podman() {
  const std::string& folder = scratch_.folder();
  environment_ = {
      {"CONTAINER_HOST", std::nullopt},
      {"CONTAINERS_CONF",
       scratch_.write("config", fmt::format("[containers]\ndefault_ulimits = []\n[engine]\n"
                                            "runtime = 'runc'\ncgroup_manager = 'cgroupfs'\n"
                                            "events_logger = 'none'\ntmp_dir = '{0}/tmp'\n"
                                            "[network]\nnetwork_config_dir = '{0}/net'\n",
                                            folder))},
      {"CONTAINERS_STORAGE_CONF",
       scratch_.write("storage.conf",
                      fmt::format("[storage]\ndriver = 'overlay'\n"
                                  "runroot = '{0}/run'\ngraphroot = '{0}/data'\n"
                                  "[storage.options.overlay]\nskip_mount_home = 'true'\n",
                                  folder))}};
}

Engine::~Engine() {
  if (!daemon_) return;
  daemon_->signal(SIGTERM);
  linger_until([&] { return daemon_->ending().has_value(); }, Clock::now() + 30s);
  daemon_.reset();
  // dockerd leaves its network namespace mounted.
  run_cleanup({"umount", scratch_.path("run/netns/default")});
}

Result Engine::run(Arguments arguments) const {
  arguments.insert(arguments.begin(), {"env", name_});
  return run_command({std::move(arguments), environment_});
}

std::string Engine::containers() const {
  const Result listed = run({"ps", "--all", "--quiet"});
  require(listed);
  return listed.out;
}

void Engine::import(const std::string& image, const std::string& change) const {
  const std::string bin = std::filesystem::canonical(installed_part("ruby-4.0/bin"));
  require(run({"import", "--change", "ENV PATH=" + bin, "--change", change,
               scratch_.path("ruby.tar"), image_name(image).value()}));
}

}  // namespace supercall::testing
