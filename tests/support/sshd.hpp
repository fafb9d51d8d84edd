#pragma once

#include <memory>
#include <string>

#include "tests/support/cli.hpp"

namespace supercall::testing {

// A real sshd of the test's own, on loopback, that takes one key made for it.
class Sshd {
 public:
  static bool available();

  // `setting` is a line of sshd_config.
  explicit Sshd(const std::string& setting = "");

  // "ssh OPTIONS 127.0.0.1", to put before a remote command.
  [[nodiscard]] const std::string& client() const { return client_; }

 private:
  Scratch scratch_;
  std::string client_;
  bool listening_ = false;
  std::unique_ptr<Child> daemon_;
};

}  // namespace supercall::testing
