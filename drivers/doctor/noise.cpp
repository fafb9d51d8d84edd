#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "drivers/doctor/checks.hpp"
#include "drivers/process/files.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

constexpr const char* kCpus = "/sys/devices/system/cpu";

Finding hidden(const std::string& name) {
  return {name, Health::unknown, "the system does not show it"};
}

Finding judged(const std::string& name, bool steady, const std::string& detail,
               const std::string& remedy) {
  return {name, steady ? Health::ok : Health::noisy, detail, steady ? "" : remedy};
}

// A setting of 0 or 1 in `file`, where `on` is the value that adds noise.
Finding toggle(const std::string& name, const std::string& root, const std::string& file,
               std::string_view on, const std::string& remedy) {
  const std::string value = read_setting(root + file);
  if (value.empty()) return hidden(name);
  return judged(name, value != on, value == on ? "on" : "off", remedy);
}

Finding governor(const std::string& root) {
  std::set<std::string> governors;
  std::error_code none;
  for (const auto& cpu : std::filesystem::directory_iterator(root + kCpus, none)) {
    governors.insert(read_setting(cpu.path() / "cpufreq/scaling_governor"));
  }
  governors.erase("");
  if (governors.empty()) return hidden("governor");
  const std::string all = fmt::format("{}", fmt::join(governors, ", "));
  return judged("governor", all == "performance", all,
                "the clock follows the load; try 'sudo cpupower frequency-set -g performance'");
}

Finding turbo(const std::string& root) {
  const auto check = [&](std::string_view name, std::string_view on, std::string_view off) {
    const std::string file = fmt::format("{}/{}", kCpus, name);
    return toggle(
        "turbo", root, file, on,
        fmt::format("the clock follows the heat; try 'echo {} | sudo tee {}'", off, file));
  };
  const Finding intel = check("intel_pstate/no_turbo", "0", "1");
  return intel.health != Health::unknown ? intel : check("cpufreq/boost", "1", "0");
}

Finding load(int cpus, const std::string& root) {
  const std::string text = read_setting(root + "/proc/loadavg");
  const std::optional<double> average = parse_number<double>(text.substr(0, text.find(' ')));
  if (!average) return hidden("load");
  return judged(
      "load", *average < cpus / 2.0,
      fmt::format("{:.2f} over the last minute, with {}", *average,
                  counted(static_cast<std::size_t>(cpus), "CPU")),
      "other work takes half of the CPUs or more; wait for it, or expect wider intervals");
}

Finding hypervisor(const std::string& root) {
  const std::string text = read_setting(root + "/proc/cpuinfo");
  const std::vector<std::string_view> all = words(text);
  // Only x86 has this flag.
  if (std::ranges::count(all, "flags") == 0) return hidden("hypervisor");
  const bool guest = std::ranges::count(all, "hypervisor") > 0;
  return judged("hypervisor", !guest, guest ? "a virtual machine" : "none",
                "the host sets the clock and other guests share the CPU; bare metal is steadier");
}

}  // namespace

Findings check_noise(int cpus, const std::string& root) {
  return {governor(root), turbo(root),
          toggle("smt", root, fmt::format("{}/smt/active", kCpus), "1",
                 fmt::format("two threads share a core; try 'echo off | sudo tee {}/smt/control'",
                             kCpus)),
          load(cpus, root), hypervisor(root)};
}

}  // namespace supercall
