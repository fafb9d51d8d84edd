#pragma once

#include <cstdint>
#include <string_view>

// What is known about the counters of ZJIT, YJIT and RJIT, from their names.
namespace supercall {

// The calls that `run --jit-stats` counts. Every shape's number of receivers divides it.
constexpr std::int64_t kCountedCalls = 2'400;

// What one count of a family's counter stands for, if it is a reason for slowness.
enum class Mishap : std::uint8_t { none, dynamic_send, dynamic_access, side_exit, invalidation };

enum class CounterUnit : std::uint8_t { count, nanoseconds, bytes, percent, average };

// Families compare by address, in the order in which they are shown.
struct CounterFamily {
  // The JITs whose counters it takes.
  std::string_view jits;
  // Empty for the send counters, the summary and the unknown ones.
  std::string_view prefix;
  std::string_view title;
  Mishap mishap = Mishap::none;
  // Set where there is no prefix.
  std::string_view id;

  // As CSV has it.
  [[nodiscard]] std::string_view name() const {
    return prefix.empty() ? id : prefix.substr(0, prefix.size() - 1);
  }
};

constexpr std::string_view kSendFamily = "sends";
constexpr std::string_view kSummaryFamily = "summary";

// Whether it is a send or a summary counter. A Ruby that has one reports it even when it is 0.
bool is_standard_counter(std::string_view key);

const CounterFamily& family_of(std::string_view jit, std::string_view key);
CounterUnit unit_of(const CounterFamily& family, std::string_view key);

}  // namespace supercall
