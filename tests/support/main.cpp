#define CATCH_CONFIG_RUNNER
#include <csignal>
#include <cstdlib>
#include <iostream>

#include "tests/support/catch.hpp"

void supercall::testing::report_missing(const std::string& part) {
  if (std::getenv("CI") != nullptr) FAIL("CI must have " << part);
  std::cout << "SKIPPED: this needs " << part << "; scripts/test installs it\n";
}

int main(int argc, char** argv) {
  static_cast<void>(std::signal(SIGPIPE, SIG_IGN));
  return Catch::Session().run(argc, argv);
}
