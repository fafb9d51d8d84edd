#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

// perf's lists of events, such as "cycles:u,cpu/event=0xc0,umask=1/,{branches,branch-misses}:u".
namespace supercall {

constexpr std::size_t kMaxEvents = 64;
constexpr std::size_t kMaxEventListBytes = 4096;

struct Event {
  std::string name;
  // Events that share a number above 0 were in one pair of braces.
  int group = 0;
  // What came after those braces and a colon.
  std::string group_modifiers;

  // What we call it: its name, with its group's modifiers.
  [[nodiscard]] std::string label() const;

  bool operator==(const Event&) const = default;
};

// Throws InputError.
std::vector<Event> parse_events(std::string_view text);

// As perf's -e takes them.
std::string join_events(const std::vector<Event>& events);

}  // namespace supercall
