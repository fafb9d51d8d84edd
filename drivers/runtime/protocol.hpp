#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/process/host.hpp"

// All that the driver and a worker say to each other. A request is a line on the worker's stdin:
//
//   request                                            answer
//   time gc|nogc (DEPTH REPEATS LEAD TURNS CALLS)...   times COMPILATION (; TIMING)...
//   eval HEX                                           value HEX | raised HEX
//   restart                                            restarting
//
// where a TIMING is OBJECTS COLLECTIONS MARK... or raised HEX. A new process first says
//
//   hello PID JIT exec|respawn BOOT_ID PID_NAMESPACE | raised HEX
//
// An answer is a line "@supercall N ANSWER ." on stdout, where N counts the process's answers, so
// that other output, or half an answer, is never taken for one. The parsers throw MeasureError.
namespace supercall {

// Runs a depth's loop method twice for each repeat: with `lead` calls and `turns` empty turns, then
// with `lead` + `calls` calls.
struct Order {
  int depth = 0;
  std::int64_t repeats = 1;
  std::int64_t lead = 0;
  std::int64_t turns = 0;
  std::int64_t calls = 0;

  [[nodiscard]] double all_calls() const {
    return static_cast<double>(repeats * (calls + (2 * lead)));
  }
};

// A worker reports the times of an order's last repeats only.
constexpr std::int64_t kRepeatsReported = 8;

struct Timing {
  // The exception, if the loop raised one; there is nothing else then.
  std::string raised;
  std::int64_t objects = 0;
  std::int64_t collections = 0;
  std::vector<std::int64_t> empty_ns;
  std::vector<std::int64_t> call_ns;
};

struct Times {
  // Differs from the answer before if the JIT has compiled something since.
  std::int64_t compilation = 0;
  // One for each order.
  std::vector<Timing> timings;
};

struct Hello {
  int pid = 0;
  std::string jit;
  bool can_exec = false;
  Place place;
};

std::string time_request(std::span<const Order> orders, bool gc_on);
std::string eval_request(std::string_view ruby);
constexpr std::string_view kRestartRequest = "restart\n";
constexpr std::string_view kRestarting = "restarting";

// "N ANSWER ." if the line is meant as an answer.
std::optional<std::string_view> frame_of(std::string_view line);
// ANSWER, if the frame is whole and is the process's `number`th.
std::string unframe(std::string_view frame, int number);

Hello parse_hello(std::string_view answer);
Times parse_times(std::string_view answer, std::span<const Order> orders);
std::string parse_value(std::string_view answer);

// The worker's side, for the native floor.
std::string frame(int number, std::string_view answer);
std::vector<Order> parse_orders(std::string_view request);

}  // namespace supercall
