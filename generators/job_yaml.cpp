#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <cstdlib>
#include <utility>

#include "generators/chain.hpp"
#include "generators/yaml.hpp"

namespace supercall::yaml {
namespace {

constexpr std::size_t kMaxContexts = 64;

// Adds the settings that a file and a job can both have.
Job with_settings(Job job, const YAML::Node& map) {
  if (const std::string code = text_of(map["prelude"], "prelude"); !code.empty())
    job.preludes.push_back(code);
  if (const std::string code = text_of(map["teardown"], "teardown"); !code.empty())
    job.teardown += code + '\n';
  if (std::string count = number_of(map, "loop_count", "0123456789_,"); !count.empty()) {
    std::erase_if(count, [](char it) { return it == '_' || it == ','; });
    job.loop_count = std::strtoll(count.c_str(), nullptr, 10);
  }
  if (const std::string version = required_version(map); !version.empty()) job.needs_ruby = version;
  return job;
}

// To YAML, the method name [] is an empty list.
std::string name_in(const YAML::Node& node) {
  return node && node.IsSequence() && node.size() == 0 ? "[]" : text_of(node, "a name");
}

Context context_in(const YAML::Node& item, const std::string& path) {
  if (!item.IsMap()) refuse(item, "a context must be a map, with a 'name' or 'gems'");
  const YAML::Node map = with_merges(item);
  check_keys(map, {"name", "prelude", "gems", "require"});
  Context context{name_in(map["name"]), text_of(map["prelude"], "prelude"), path};
  bool require = !map["require"];
  if (!text_of(map["require"], "require").empty() &&
      !YAML::convert<bool>::decode(map["require"], require))
    refuse(map["require"], "require must be true or false");
  const YAML::Node gems = map["gems"];
  if (gems && !gems.IsMap()) refuse(gems, "gems must be a map from names to versions");
  for (const auto& entry : gems) {
    const std::string gem = text_of(entry.first, "a gem's name");
    const std::string version = text_of(entry.second, "a gem's version");
    if (version.empty()) refuse(entry.first, fmt::format("the gem '{}' has no version", gem));
    // As in benchmark-driver, the last gem is loaded first.
    if (require) context.prelude.insert(0, fmt::format("require {}\n", ruby_string(gem)));
    context.prelude.insert(0, fmt::format("gem {}, {}\n", ruby_string(gem), ruby_string(version)));
    if (context.name.empty()) context.name = fmt::format("{} {}", gem, version);
  }
  if (context.name.empty()) refuse(item, "a context needs a 'name' or 'gems'");
  return context;
}

std::vector<Context> contexts_in(const YAML::Node& list, const std::string& path) {
  std::vector<Context> contexts;
  if (!list || list.IsNull()) return contexts;
  if (!list.IsSequence() || list.size() > kMaxContexts)
    refuse(list, fmt::format("contexts must be a list of up to {}", kMaxContexts));
  for (const auto& item : list) {
    Context context = context_in(item, path);
    if (std::ranges::count(contexts, context.name, &Context::name) > 0)
      refuse(item, fmt::format("two contexts are named '{}'", context.name));
    contexts.push_back(std::move(context));
  }
  return contexts;
}

class JobList {
 public:
  explicit JobList(Job common) : common_(std::move(common)) {}

  void add_named(const YAML::Node& name, const YAML::Node& script) {
    add(common_, name_in(name), script, name);
  }

  void add_item(const YAML::Node& item) {
    if (!item.IsMap()) {
      add(common_, "", item, item);
      return;
    }
    const YAML::Node job = with_merges(item);
    check_keys(job,
               {"name", "script", "prelude", "teardown", "loop_count", "required_ruby_version"});
    add(with_settings(common_, job), name_in(job["name"]), job["script"], item);
  }

  std::vector<Job> take() { return std::move(jobs_); }

 private:
  void add(Job job, const std::string& name, const YAML::Node& script, const YAML::Node& where) {
    if (!script || script.IsNull()) refuse(where, "this job has no script");
    job.script = text_of(script, "a script");
    job.name = boost::trim_copy(name.empty() ? job.script : name);
    std::size_t bytes = job.name.size() + job.script.size() + job.teardown.size();
    for (const std::string& prelude : job.preludes) bytes += prelude.size();
    for (const Context& context : job.contexts)
      bytes += context.name.size() + context.prelude.size();
    allowance_.spend(where, bytes);
    jobs_.push_back(std::move(job));
  }

  Job common_;
  std::vector<Job> jobs_;
  Allowance allowance_;
};

}  // namespace

// These two differ only in the unit that they print.
std::string other_runner(const YAML::Node& root) {
  const std::string type = root.IsMap() ? text_of(root["type"], "type") : "";
  return type == "ips" || type == "time" ? "" : type;
}

std::vector<Job> jobs_in(const YAML::Node& root, const std::string& path) {
  if (!root.IsMap()) refuse(root, "expected a 'benchmark' key, or 'shapes'");
  check_keys(root, {"benchmark", "prelude", "teardown", "loop_count", "required_ruby_version",
                    "contexts", "type"});
  const YAML::Node benchmark = root["benchmark"];
  if (!benchmark || benchmark.IsNull() || (!benchmark.IsScalar() && benchmark.size() == 0)) {
    refuse(root, "'benchmark' is missing or empty");
  }
  JobList jobs(
      with_settings({.file = path, .contexts = contexts_in(root["contexts"], path)}, root));
  if (benchmark.IsMap()) {
    for (const auto& entry : benchmark) jobs.add_named(entry.first, entry.second);
  } else if (benchmark.IsSequence()) {
    for (const auto& item : benchmark) jobs.add_item(item);
  } else {
    jobs.add_item(benchmark);
  }
  return jobs.take();
}

}  // namespace supercall::yaml
