#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace supercall::testing {

// The live processes whose environment holds `tag`, a "NAME=value" that a test gave its own child.
std::vector<int> tagged_processes(const std::string& tag);

// Whether `holds()` comes true within half a minute.
bool eventually(const std::function<bool()>& holds);

struct FaultOutcome {
  // "worker killed", "driver SIGINT" and so on.
  std::string fault;
  // False if the sweep had ended by then.
  bool struck = false;
  // Empty if all went as it should.
  std::string problem;
};

// Sweeps in which one fault strikes a worker or the driver at a random moment.
class FaultInjector {
 public:
  // Runs one sweep undisturbed, to learn its figures and its length.
  explicit FaultInjector(std::string ruby);

  [[nodiscard]] FaultOutcome sweep(std::uint64_t seed) const;

 private:
  std::string ruby_;
  std::string clean_record_;
  double clean_seconds_ = 0;
};

}  // namespace supercall::testing
