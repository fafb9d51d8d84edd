#include "results/profile/event_list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/model/input_error.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

// A breakpoint's slash, as in mem:0x1000/8, comes before a length and has no partner.
bool starts_a_length(std::string_view before, std::string_view after) {
  return before.find("mem:") != std::string_view::npos && after.find_first_of("1248") == 0;
}

// Splits at the commas that are outside slashes and braces.
std::vector<std::string_view> items(std::string_view text) {
  std::vector<std::string_view> found;
  bool in_slashes = false;
  bool in_braces = false;
  std::size_t start = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char letter = text[at];
    if (letter == '/' && !starts_a_length(text.substr(start, at - start), text.substr(at + 1))) {
      in_slashes = !in_slashes;
    } else if (letter == '{' || letter == '}') {
      if (in_braces == (letter == '{')) throw InputError(fmt::format("stray '{}'", letter));
      in_braces = !in_braces;
    } else if (letter == ',' && !in_slashes && !in_braces) {
      found.push_back(trim(text.substr(start, at - start)));
      start = at + 1;
    }
  }
  if (in_slashes || in_braces) {
    throw InputError(fmt::format("'{}' lacks its closing '{}'", trim(text.substr(start)),
                                 in_braces ? '}' : '/'));
  }
  found.push_back(trim(text.substr(start)));
  std::erase(found, "");
  return found;
}

}  // namespace

std::string Event::label() const {
  if (group_modifiers.empty()) return name;
  return name + (name.find_first_of(":/") == std::string::npos ? ":" : "") + group_modifiers;
}

std::vector<Event> parse_events(std::string_view text) {
  if (text.size() > kMaxEventListBytes) {
    throw InputError(fmt::format("the list is longer than {} bytes", kMaxEventListBytes));
  }
  text = trim(text);
  if (printable(text) != text) throw InputError("the list holds a control character");
  std::vector<Event> events;
  int groups = 0;
  for (const std::string_view item : items(text)) {
    const std::size_t open = item.find('{');
    if (open == std::string_view::npos) {
      events.push_back({std::string(item)});
      continue;
    }
    const std::size_t close = item.find('}');
    std::string_view modifiers = item.substr(close + 1);
    if (!modifiers.empty() && (!modifiers.starts_with(':') || modifiers.ends_with('}'))) {
      throw InputError(fmt::format("'{}' needs a comma or ':MODIFIERS' after its group", item));
    }
    modifiers.remove_prefix(std::min<std::size_t>(1, modifiers.size()));
    ++groups;
    for (const std::string_view name : items(item.substr(open + 1, close - open - 1))) {
      events.push_back({std::string(name), groups, std::string(modifiers)});
    }
  }
  if (events.empty()) throw InputError("it names no event; try task-clock, or see perf list");
  if (events.size() > kMaxEvents) throw InputError(fmt::format("more than {} events", kMaxEvents));
  return events;
}

std::string join_events(const std::vector<Event>& events) {
  std::string text;
  for (std::size_t at = 0; at < events.size(); ++at) {
    const Event& event = events[at];
    const bool opens = event.group > 0 && (at == 0 || events[at - 1].group != event.group);
    const bool closes =
        event.group > 0 && (at + 1 == events.size() || events[at + 1].group != event.group);
    text += fmt::format("{}{}{}", at == 0 ? "" : ",", opens ? "{" : "", event.name);
    if (closes) text += event.group_modifiers.empty() ? "}" : "}:" + event.group_modifiers;
  }
  return text;
}

}  // namespace supercall
