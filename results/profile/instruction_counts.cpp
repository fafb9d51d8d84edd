#include "results/profile/instruction_counts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <functional>
#include <set>
#include <utility>
#include <vector>

#include "results/text/text.hpp"

namespace supercall {
namespace {

// Each branch can double them.
constexpr std::size_t kMostPaths = 64;

using Words = std::vector<std::string_view>;

struct Body {
  Words heading;
  // Each starts with the instruction's name.
  std::vector<Words> steps;
  std::map<std::string_view, std::size_t> labels;
  // The names of the methods that it entered.
  std::set<std::string_view> callees;

  [[nodiscard]] std::size_t at(std::string_view label) const {
    const auto found = labels.find(label);
    if (found == labels.end()) throw Uncountable(fmt::format("{} is missing", label));
    return found->second;
  }
};

std::size_t whole_number(std::string_view word) {
  if (const std::optional<std::size_t> number = parse_number<std::size_t>(word)) return *number;
  throw Uncountable(fmt::format("'{}' is no number", printable(word)));
}

// The places of the steps that run, in their order.
using Path = std::vector<std::size_t>;

[[noreturn]] void depends_on_values(const Body& body) {
  throw Uncountable(fmt::format("the path through '{}' depends on values", body.heading[0]));
}

// Every way from `start` to a `leave`, or to the step `last`.
std::vector<Path> paths_through(const Body& body, std::size_t start,
                                std::optional<std::size_t> last) {
  std::vector<Path> paths{{start}};
  for (std::size_t nth = 0; nth < paths.size();) {
    const std::size_t at = paths[nth].back();
    if (at >= body.steps.size() || paths[nth].size() > body.steps.size() ||
        paths.size() > kMostPaths)
      depends_on_values(body);
    const Words& step = body.steps[at];
    if (last ? at == *last : step[0] == "leave") {
      ++nth;
      continue;
    }
    // opt_new jumps only where `new` is redefined, and no chain does that.
    if (step[0] == "throw" || step[0] == "opt_case_dispatch" || step[0].ends_with("getinlinecache"))
      depends_on_values(body);
    if (step[0].starts_with("branch")) {
      paths.push_back(paths[nth]);
      paths.back().push_back(body.at(step.back()));
    }
    paths[nth].push_back(step[0] == "jump" ? body.at(step.back()) : at + 1);
  }
  return paths;
}

bool can_call(const Body& body, const Path& path, std::string_view callee) {
  return std::ranges::any_of(path, [&](std::size_t at) {
    const Words& step = body.steps[at];
    return step.size() == 3 && (step[1] == "super" ? body.heading[0] : step[1]) == callee;
  });
}

// Where the code branches, what it was seen to call may leave only one way, as it does in
// `super if defined?(super)`.
void walk(const Body& body, std::size_t start, std::optional<std::size_t> last, std::size_t times,
          InstructionCounts& counts) {
  std::vector<Path> paths = paths_through(body, start, last);
  for (const std::string_view callee : body.callees) {
    const auto calls_it = [&](const Path& path) { return can_call(body, path, callee); };
    if (std::ranges::any_of(paths, calls_it)) std::erase_if(paths, std::not_fn(calls_it));
  }
  if (paths.size() != 1) depends_on_values(body);
  for (const std::size_t at : paths.front())
    counts[std::string(body.steps[at][0])] += static_cast<std::int64_t>(times);
}

// The calling loop comes first in its method, and ends in the branch back to its start.
void walk_loop(const Body& body, InstructionCounts& counts) {
  const auto branch =
      std::ranges::find_if(body.steps, [](const Words& step) { return step[0] == "branchif"; });
  if (branch == body.steps.end()) throw Uncountable("the loop is missing");
  walk(body, body.at(branch->back()), static_cast<std::size_t>(branch - body.steps.begin()), 1,
       counts);
}

// A method skips the code for the defaults of the optional arguments that it is given.
std::size_t entry_point(const Body& caller, const Body& callee) {
  if (callee.heading.size() == 2) return 0;
  std::set<std::size_t> given;
  for (const Words& step : caller.steps) {
    if (step[0] == "splatarray") given.insert({0, 1});
    if (step.size() == 3 && (step[1] == "super" || step[1] == callee.heading[0])) {
      given.insert(whole_number(step[2]));
    }
  }
  const std::size_t required = whole_number(callee.heading[1]);
  if (given.size() != 1 || *given.begin() < required ||
      *given.begin() - required + 2 >= callee.heading.size()) {
    throw Uncountable(fmt::format("the arguments of '{}' vary", callee.heading[0]));
  }
  return callee.at(callee.heading[*given.begin() - required + 2]);
}

}  // namespace

InstructionCounts count_instructions(std::string_view listing) {
  std::vector<Body> bodies;
  std::vector<Words> entries;
  InstructionCounts counts;
  const auto body = [&](std::size_t number) -> Body& {
    if (number >= bodies.size()) throw Uncountable("some of its code is missing");
    return bodies[number];
  };
  for (const std::string_view line : split(listing, '\n')) {
    Words rest = words(line);
    if (rest.size() < 2) throw Uncountable(fmt::format("it runs {} code", printable(line)));
    const std::string_view kind = rest.front();
    rest.erase(rest.begin());
    if (kind == "code" && rest.size() >= 2) {
      bodies.push_back({rest});
    } else if (kind == "label") {
      Body& current = body(bodies.size() - 1);
      current.labels[rest[0]] = current.steps.size();
    } else if (kind == "do") {
      body(bodies.size() - 1).steps.push_back(rest);
    } else if (kind != "enter" || rest.size() != 3) {
      throw Uncountable(fmt::format("its listing has the line '{}'", printable(line)));
    } else {
      const Body& callee = body(whole_number(rest[1]));
      if (rest[0] != "-1") body(whole_number(rest[0])).callees.insert(callee.heading[0]);
      entries.push_back(rest);
    }
  }
  for (const Words& entry : entries) {
    const Body& callee = body(whole_number(entry[1]));
    if (entry[0] == "-1") {
      walk_loop(callee, counts);
    } else {
      walk(callee, entry_point(body(whole_number(entry[0])), callee), {}, whole_number(entry[2]),
           counts);
    }
  }
  if (counts.empty()) throw Uncountable("nothing was traced");
  return counts;
}

std::string general_instruction(std::string_view name) {
  // By prefix; the first that fits counts. Every other opt_ instruction stands for a send.
  constexpr std::array<std::pair<std::string_view, std::string_view>, 11> kGeneral{{
      {"getlocal_", "getlocal"},
      {"setlocal_", "setlocal"},
      {"putobject_", "putobject"},
      {"opt_getconstant_path", "getconstant"},
      {"opt_invokebuiltin", "invokebuiltin"},
      {"opt_newarray", "send"},
      {"opt_new", "opt_new"},
      {"opt_reverse", "opt_reverse"},
      {"opt_case_dispatch", "opt_case_dispatch"},
      {"objtostring", "send"},
      {"opt_", "send"},
  }};
  for (const auto& [prefix, general] : kGeneral) {
    if (name.starts_with(prefix)) return std::string(general);
  }
  return std::string(name);
}

}  // namespace supercall
