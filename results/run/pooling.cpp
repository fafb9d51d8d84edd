#include "results/run/pooling.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/stats/comparison.hpp"
#include "results/stats/disturbance.hpp"
#include "results/text/units.hpp"

namespace supercall {
namespace {

// The chance of parting runs that agree, over all of their cells.
constexpr double kRisk = 0.01;

// What the command puts in the environment, as in `env RUBYOPT=--yjit ruby`.
std::vector<std::string> variables_set(std::vector<std::string> command) {
  std::erase_if(command, [](const std::string& word) {
    return word.starts_with('-') || word.find('=') == std::string::npos;
  });
  return command;
}

Cost cost_alone(const Cell& cell) {
  const CellProcesses processes{process_costs(cell), required_processes(cell), cell.may_vary()};
  return cost_of(cell, processes.costs, disturbed_rounds({&processes, 1}));
}

}  // namespace

std::string difference_between(const Executable& left, const Executable& right) {
  if (left.identity.empty()) return "nothing shows that they are one build";
  if (left.identity != right.identity) return "they are different builds";
  if (left.machine != right.machine) return "their machines differ";
  if (left.mode != right.mode || left.flags != right.flags) return "their flags differ";
  std::vector<std::pair<std::string, std::string>> variables;
  std::ranges::set_symmetric_difference(left.environment, right.environment,
                                        std::back_inserter(variables));
  if (!variables.empty()) return variables.front().first + " differs";
  if (variables_set(left.command) != variables_set(right.command) ||
      left.hidden_check != right.hidden_check)
    return "their commands set different variables";
  return "";
}

std::string disagreement(std::span<const Twins> cells) {
  for (const auto& [benchmark, left, right] : cells) {
    const std::string place = place_name(benchmark->name, left->depth);
    if (!left->libraries.empty() && !right->libraries.empty() &&
        left->libraries != right->libraries)
      return fmt::format("the libraries that {} requires differ", place);
    if (!left->samples.empty() && !right->samples.empty() &&
        left->timed_once() != right->timed_once())
      return fmt::format("{} was timed once in one and warm in the other", place);
    const Cost earlier = cost_alone(*left);
    const Cost later = cost_alone(*right);
    const auto [value, low, high] =
        compare(later, earlier).at_risk(kRisk / 2 / static_cast<double>(cells.size()));
    if (low > 1 + kIndifference || (high && *high < 1 - kIndifference)) {
      const auto text = [](const Cost& it) {
        return format_nanoseconds(it.ns.value.value_or(it.ns.high.value_or(0)));
      };
      return fmt::format("{} took {} in one and {} in the other", place, text(earlier),
                         text(later));
    }
  }
  return "";
}

}  // namespace supercall
