#include "results/run/gbench.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/value.hpp>
#include <cmath>
#include <numeric>

#include "results/model/json.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

namespace json = boost::json;

// What all entries of one cell share.
struct Instance {
  std::string name;
  std::size_t family = 0;
  std::size_t index = 0;
  std::size_t repetitions = 0;
  std::string_view label;

  [[nodiscard]] json::object entry(std::string_view aggregate, double ns,
                                   std::int64_t iterations) const {
    json::object object{{"name", aggregate.empty() ? name : fmt::format("{}_{}", name, aggregate)},
                        {"family_index", family},
                        {"per_family_instance_index", index},
                        {"run_name", name},
                        {"run_type", aggregate.empty() ? "iteration" : "aggregate"},
                        {"repetitions", repetitions},
                        {"threads", 1},
                        {"iterations", iterations},
                        {"real_time", ns},
                        // Readers insist on it. Workers keep only the one clock.
                        {"cpu_time", ns},
                        {"time_unit", "ns"}};
    if (!label.empty()) object["label"] = label;
    if (!aggregate.empty()) {
      object["aggregate_name"] = aggregate;
      object["aggregate_unit"] = "time";
    }
    return object;
  }
};

std::int64_t calls_of(const Cell& cell, const ProcessCost& process) {
  const Sample& sample = *std::ranges::find(
      cell.samples, process.round, [](const Sample& it) { return std::pair(it.run, it.round); });
  return sample.calls * std::ssize(sample.call_ns);
}

void add_cell(json::array& entries, Instance instance, const Cost& cost) {
  // A too-fast cell's processes scatter about 0. Its bound stands for them, once, so that no test
  // of significance is made of it.
  std::vector<double> times{cost.ns.high.value_or(0)};
  if (cost.ns.value) {
    times.clear();
    for (const ProcessCost& it : cost.processes) times.push_back(std::exp(it.logarithm()));
  }
  instance.repetitions = times.size();
  if (cost.status != Status::ok) instance.label = name_of(cost.status);
  for (std::size_t at = 0; at < times.size(); ++at) {
    json::object entry = instance.entry("", times[at], calls_of(*cost.cell, cost.processes[at]));
    entry["repetition_index"] = at;
    entries.push_back(std::move(entry));
  }
  if (times.size() < 2) return;
  const auto count = static_cast<double>(times.size());
  const double mean = std::reduce(times.begin(), times.end()) / count;
  double squares = 0;
  for (const double time : times) squares += (time - mean) * (time - mean);
  entries.push_back(instance.entry("mean", mean, std::ssize(times)));
  entries.push_back(instance.entry("median", median(times), std::ssize(times)));
  entries.push_back(instance.entry("stddev", std::sqrt(squares / (count - 1)), std::ssize(times)));
}

}  // namespace

std::string render_gbench(const Analysis& analysis) {
  const Record& record = *analysis.record;
  json::object context{{"date", record.started},
                       {"host_name", record.machine.hostname},
                       {"executable", "supercall"},
                       {"json_schema_version", 1},
                       {"supercall_version", record.supercall},
                       {"supercall_command", shell_join(record.command)}};
  for (const Executable& it : record.executables) context["ruby:" + it.name] = it.description;

  json::array entries;
  Instance instance;
  for (std::size_t benchmark = 0; benchmark < record.benchmarks.size(); ++benchmark) {
    for (std::size_t at = 0; at < record.executables.size(); ++at, ++instance.family) {
      instance.index = 0;
      for (const Row& row : analysis.benchmarks[benchmark]) {
        const std::optional<Cost>& cost = row.costs[at];
        if (!cost) continue;
        // compare.py prints names to the terminal as they are.
        instance.name = printable(fmt::format("{}/{}{}", record.benchmarks[benchmark].name,
                                              record.executables[at].name,
                                              row.depth ? fmt::format("/{}", *row.depth) : ""));
        if (cost->ns.value || cost->ns.high) {
          add_cell(entries, instance, *cost);
          ++instance.index;
        } else {
          // An entry needs a time, and its readers would chart a 0 as a gain.
          context["left_out:" + instance.name] = name_of(cost->status);
        }
      }
    }
  }
  return write_json(
      json::object{{"context", std::move(context)}, {"benchmarks", std::move(entries)}});
}

}  // namespace supercall
