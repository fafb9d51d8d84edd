#include "tests/support/sshd.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <filesystem>
#include <random>
#include <stdexcept>

#include "tests/support/parts.hpp"

namespace supercall::testing {

bool Sshd::available() {
  return !installed_part("sshd/usr/sbin/sshd").empty() && !find_program("ssh").empty();
}

Sshd::Sshd(const std::string& setting) {
  for (const char* key : {"host", "user"}) {
    run_command({{"ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", scratch_.path(key)}});
  }
  // Run by root, sshd insists on this empty folder and on an account of its own. The accounts are
  // made up for it alone, so that the login has an empty home.
  if (::geteuid() == 0) std::filesystem::create_directories("/run/sshd");
  const Environment accounts{
      {"LD_PRELOAD", "libnss_wrapper.so"},
      {"NSS_WRAPPER_PASSWD",
       scratch_.write("passwd",
                      fmt::format("tester:*:{}:{}::{}:/bin/sh\nsshd:*:65534:65534::/:/bin/false\n",
                                  ::geteuid(), ::getegid(), scratch_.folder()))},
      {"NSS_WRAPPER_GROUP", scratch_.write("group", fmt::format("tester:x:{}:\n", ::getegid()))}};

  std::random_device random;
  for (int attempt = 0; attempt < 5 && !listening_; ++attempt) {
    const int port = std::uniform_int_distribution(20'000, 30'000)(random);
    const std::string config = scratch_.write(
        "config", fmt::format("ListenAddress 127.0.0.1:{1}\nHostKey {0}/host\nPidFile none\n"
                              "AuthorizedKeysFile {0}/user.pub\nStrictModes no\nUsePAM no\n"
                              "AuthenticationMethods publickey\n{2}\n",
                              scratch_.folder(), port, setting));
    daemon_ = std::make_unique<Child>(
        Command{{installed_part("sshd/usr/sbin/sshd"), "-D", "-e", "-f", config}, accounts},
        LineHandler{},
        [this](std::string_view line) { listening_ |= line.starts_with("Server listening"); });
    wait_until([&] { return listening_ || daemon_->ending(); },
               Clock::now() + std::chrono::seconds(30));
    client_ = fmt::format(
        "ssh -F none -p {1} -l tester -i {0}/user -o IdentityAgent=none -o BatchMode=yes "
        "-o UserKnownHostsFile={0}/known 127.0.0.1",
        scratch_.folder(), port);
    scratch_.write("known", fmt::format("[127.0.0.1]:{} {}", port, scratch_.read("host.pub")));
  }
  if (!listening_) throw std::runtime_error("sshd did not start" + daemon_->stderr_tail());
}

}  // namespace supercall::testing
