#include "drivers/process/host.hpp"

#include <sched.h>
#include <sys/utsname.h>

#include <algorithm>
#include <boost/dll/runtime_symbol_info.hpp>
#include <filesystem>
#include <fstream>
#include <map>
#include <set>
#include <thread>

#include "drivers/process/files.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

namespace fs = std::filesystem;

#ifdef __linux__
std::vector<int> affinity(int pid) {
  cpu_set_t set;
  std::vector<int> cpus;
  if (::sched_getaffinity(pid, sizeof set, &set) != 0) return cpus;
  for (std::size_t cpu = 0; std::ssize(cpus) < CPU_COUNT(&set); ++cpu) {
    if (CPU_ISSET(cpu, &set)) cpus.push_back(static_cast<int>(cpu));
  }
  return cpus;
}

bool set_affinity(int pid, const std::vector<int>& cpus) {
  cpu_set_t set;
  CPU_ZERO(&set);
  for (const int cpu : cpus) CPU_SET(static_cast<std::size_t>(cpu), &set);
  return ::sched_setaffinity(pid, sizeof set, &set) == 0;
}

int cpu_now() { return ::sched_getcpu(); }
#else
std::vector<int> affinity(int) { return {}; }
bool set_affinity(int, const std::vector<int>&) { return false; }
int cpu_now() { return -1; }
#endif

// What follows the colon on the first line that starts with `name`.
std::string proc_field(const fs::path& file, std::string_view name) {
  std::ifstream stream(file);
  for (std::string line; std::getline(stream, line);) {
    if (line.starts_with(name)) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "";
}

std::string pid_namespace(const fs::path& process) {
  std::error_code error;
  const fs::path link = fs::read_symlink(process / "ns/pid", error);
  return error ? "-" : link.string();
}

}  // namespace

Machine this_machine() {
  utsname names{};
  ::uname(&names);
  return {std::data(names.nodename), proc_field("/proc/cpuinfo", "model name"),
          std::data(names.release)};
}

int allowed_cpus() {
  const std::size_t count = affinity(0).size();
  return static_cast<int>(count > 0 ? count : std::max(1U, std::thread::hardware_concurrency()));
}

int current_cpu() { return cpu_now(); }

std::vector<int> separate_cpus() {
  std::vector<int> cpus = affinity(0);
  if (cpus.empty()) return {-1};
  std::set<std::string> cores;
  std::erase_if(cpus, [&](int cpu) {
    return !cores
                .insert(read_setting("/sys/devices/system/cpu/cpu" + std::to_string(cpu) +
                                     "/topology/thread_siblings_list"))
                .second;
  });
  return cpus;
}

std::map<int, std::chrono::nanoseconds> paces_of(const std::vector<int>& cpus) {
  std::map<int, std::chrono::nanoseconds> paces;
  for (const int cpu : cpus) {
    const Pin pin(0, cpu);
    paces[cpu] = pace_here();
  }
  return paces;
}

// A loop's speed depends on where it lies in a cache line.
[[gnu::noinline, gnu::aligned(64)]] std::chrono::nanoseconds pace_here() {
  const auto once = [] {
    const auto start = std::chrono::steady_clock::now();
    unsigned sum = 0;
    for (unsigned step = 0; step < 8192; ++step) {
      sum += step;
      asm volatile("" : "+r"(sum));
    }
    return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start);
  };
  return std::min(once(), once());
}

Place this_place() {
  const std::string boot_id = read_setting("/proc/sys/kernel/random/boot_id");
  return {boot_id.empty() ? "-" : boot_id, pid_namespace("/proc/self")};
}

std::optional<int> host_pid(int pid, const Place& place) {
  static const Place here = this_place();
  if (place.boot_id == "-" || place.boot_id != here.boot_id) return std::nullopt;
  if (place.pid_namespace == here.pid_namespace) return pid;
  std::error_code error;
  for (const fs::directory_entry& entry : fs::directory_iterator("/proc", error)) {
    const std::optional<int> candidate = parse_number<int>(entry.path().filename().string());
    if (!candidate || pid_namespace(entry.path()) != place.pid_namespace) continue;
    const std::string pids = proc_field(entry.path() / "status", "NSpid");
    if (pids.ends_with('\t' + std::to_string(pid))) return candidate;
  }
  return std::nullopt;
}

std::string own_program() { return boost::dll::program_location().string(); }

Pin::Pin(int pid, int cpu) : pid_(pid), before_(affinity(pid)) {
  if (!std::ranges::binary_search(before_, cpu) || !set_affinity(pid, {cpu})) before_.clear();
}

Pin::~Pin() {
  if (holds()) set_affinity(pid_, before_);
}

}  // namespace supercall
