#include "generators/job.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <yaml-cpp/yaml.h>

#include <algorithm>
#include <boost/algorithm/string/trim.hpp>
#include <initializer_list>
#include <list>
#include <set>
#include <string_view>
#include <utility>

namespace supercall {
namespace {

constexpr std::size_t kMaxJobs = 10'000;
constexpr std::size_t kMaxMerges = 32;
// Aliases, and a prelude that every job gets, make the jobs larger than their file.
constexpr std::size_t kMaxExpandedBytes = std::size_t{64} << 20;

[[noreturn]] void refuse(const YAML::Node& node, const std::string& problem) {
  throw YAML::Exception(node.Mark(), problem);
}

std::string text_of(const YAML::Node& node, std::string_view what) {
  if (!node || node.IsNull()) return "";
  if (!node.IsScalar()) refuse(node, fmt::format("{} must be a string; quote it or use |", what));
  return node.Scalar();
}

void check_keys(const YAML::Node& map, std::initializer_list<std::string_view> known) {
  std::set<std::string> seen;
  for (const auto& entry : map) {
    const std::string key = text_of(entry.first, "a key");
    if (std::ranges::find(known, key) == known.end()) {
      refuse(entry.first, fmt::format("the key '{}' is not supported; the keys here are {}", key,
                                      fmt::join(known.begin(), known.end(), ", ")));
    }
    if (!seen.insert(key).second) refuse(entry.first, fmt::format("'{}' is given twice", key));
  }
}

// With the entries that YAML's `<<: *anchor` brings in, where it has none of its own.
YAML::Node with_merges(const YAML::Node& map) {
  if (!map["<<"]) return map;
  YAML::Node whole(YAML::NodeType::Map);
  // A list, since assigning to a node changes the document.
  std::list<YAML::Node> sources{map};
  for (auto at = sources.begin(); at != sources.end(); ++at) {
    const YAML::Node& source = *at;
    const auto rest = std::next(at);
    if (source.IsScalar() || sources.size() > kMaxMerges)
      refuse(map, fmt::format("'<<' takes up to {} maps", kMaxMerges));
    for (const auto& entry : source) {
      if (source.IsSequence()) {
        sources.insert(rest, entry);
      } else if (entry.first.Scalar() == "<<") {
        sources.insert(rest, entry.second);
      } else if (at == sources.begin() || !std::as_const(whole)[entry.first.Scalar()]) {
        whole.force_insert(entry.first, entry.second);
      }
    }
  }
  return whole;
}

// Adds the settings that a file and a job can both have.
Job with_settings(Job job, const YAML::Node& map) {
  const auto append = [&](std::string& code, const char* key) {
    if (const std::string more = text_of(map[key], key); !more.empty()) code += more + '\n';
  };
  append(job.prelude, "prelude");
  append(job.teardown, "teardown");
  const auto number = [&](const char* key, const char* characters) {
    std::string text = text_of(map[key], key);
    if (!text.empty() && (text[0] < '0' || text[0] > '9' ||
                          text.find_first_not_of(characters) != std::string::npos)) {
      refuse(map[key], fmt::format("{} must be a number, not '{}'", key, text));
    }
    return text;
  };
  number("loop_count", "0123456789_,");
  const std::string version =
      number("required_ruby_version", "0123456789.-abcdefghijklmnopqrstuvwxyz");
  if (!version.empty()) job.needs_ruby = version;
  return job;
}

class JobList {
 public:
  explicit JobList(Job common) : common_(std::move(common)) {}

  void add_named(const YAML::Node& name, const YAML::Node& script) {
    add(common_, text_of(name, "a name"), script, name);
  }

  void add_item(const YAML::Node& item) {
    if (!item.IsMap()) {
      add(common_, "", item, item);
      return;
    }
    const YAML::Node job = with_merges(item);
    check_keys(job,
               {"name", "script", "prelude", "teardown", "loop_count", "required_ruby_version"});
    add(with_settings(common_, job), text_of(job["name"], "name"), job["script"], item);
  }

  std::vector<Job> take() { return std::move(jobs_); }

 private:
  void add(Job job, const std::string& name, const YAML::Node& script, const YAML::Node& where) {
    if (!script || script.IsNull()) refuse(where, "this job has no script");
    job.script = text_of(script, "a script");
    job.name = boost::trim_copy(name.empty() ? job.script : name);
    bytes_ += job.name.size() + job.prelude.size() + job.script.size() + job.teardown.size();
    if (jobs_.size() == kMaxJobs || bytes_ > kMaxExpandedBytes) {
      refuse(where, fmt::format("a file may hold {} jobs, with {} MiB of code between them",
                                kMaxJobs, kMaxExpandedBytes >> 20));
    }
    jobs_.push_back(std::move(job));
  }

  Job common_;
  std::vector<Job> jobs_;
  std::size_t bytes_ = 0;
};

std::vector<Job> jobs_in(const YAML::Node& root, const std::string& file) {
  if (!root.IsMap()) refuse(root, "expected benchmark-driver's YAML, with a 'benchmark' key");
  check_keys(root, {"benchmark", "prelude", "teardown", "loop_count", "required_ruby_version"});
  const YAML::Node benchmark = root["benchmark"];
  if (!benchmark || benchmark.IsNull() || (!benchmark.IsScalar() && benchmark.size() == 0)) {
    refuse(root, "'benchmark' is missing or empty");
  }
  JobList jobs(with_settings({.file = file}, root));
  if (benchmark.IsMap()) {
    for (const auto& entry : benchmark) jobs.add_named(entry.first, entry.second);
  } else if (benchmark.IsSequence()) {
    for (const auto& item : benchmark) jobs.add_item(item);
  } else {
    jobs.add_item(benchmark);
  }
  return jobs.take();
}

}  // namespace

std::vector<Job> parse_jobs(const std::string& yaml, const std::string& file) {
  try {
    std::vector<YAML::Node> documents = YAML::LoadAll(yaml);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1) refuse(documents[1], "a file may hold only one YAML document");
    return jobs_in(documents.empty() ? YAML::Node() : documents.front(), file);
  } catch (const YAML::Exception& error) {
    throw JobFileError(
        fmt::format("{}: line {}: {}", file, std::max(error.mark.line, 0) + 1, error.msg));
  }
}

}  // namespace supercall
