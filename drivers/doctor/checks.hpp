#pragma once

#include <cstdint>
#include <string>
#include <vector>

// What this machine can measure, and how steadily. Nothing here changes a setting.
namespace supercall {

enum class Health : std::uint8_t { ok, noisy, unavailable, unknown };

struct Finding {
  std::string name;
  Health health = Health::ok;
  std::string detail;
  // What would help, or empty.
  std::string remedy;
};

using Findings = std::vector<Finding>;

// Each Ruby on PATH or in rbenv or chruby, followed by its JITs.
Findings check_rubies();
// perf, followed by its common events.
Findings check_perf();
// The container engines, and jsc.
Findings check_engines();
// Reads /sys and /proc under `root`. `cpus` is how many we may use.
Findings check_noise(int cpus, const std::string& root = "");

}  // namespace supercall
