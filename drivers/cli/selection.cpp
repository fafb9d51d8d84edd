#include "drivers/cli/selection.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/regex.hpp>
#include <filesystem>
#include <map>

#include "drivers/cli/benchmark_files.hpp"
#include "drivers/cli/values.hpp"
#include "results/model/baselines.hpp"
#include "results/model/input_error.hpp"
#include "results/text/names.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

using Text = const std::string&;

constexpr std::size_t kNamesListed = 12;

void refuse(bool wrong, const std::string& problem) {
  if (wrong) throw InputError(problem);
}

// Puts the option's name before an error.
auto for_option(std::string_view name, auto step) {
  try {
    return step();
  } catch (const InputError& error) {
    throw InputError(fmt::format("{}: {}", name, error.what()));
  }
}

bool matches(const std::string& name, const std::string& filter) {
  try {
    return boost::regex_search(name, boost::regex(filter));
  } catch (const std::runtime_error& error) {
    throw InputError(fmt::format("'{}' is not a regular expression: {}", filter, error.what()));
  }
}

std::vector<std::string> names_of(const std::vector<Workload>& workloads) {
  std::vector<std::string> names(workloads.size());
  std::ranges::transform(workloads, names.begin(), &Workload::name);
  return names;
}

}  // namespace

Option versus_option(std::string& name) {
  return {"--versus", "NAME", "Also compare each benchmark with this one, on each executable",
          [&name](Text it) {
            refuse(it.empty(), "the name is empty");
            name = it;
          }};
}

std::vector<Option> Selection::options() {
  const auto repeatable = [](Option option) {
    option.repeatable = true;
    return option;
  };
  return {
      // A file may stand where either number would.
      {"MAX", "N or FILE", "The deepest chain (default: 50)", append(arguments_)},
      {"STEP", "N or FILE", "The distance between depths (default: 5)", append(arguments_)},
      repeatable({"FILE", "FILE", "Jobs or shapes in YAML, or a Ruby script; - is stdin",
                  append(arguments_)}),
      {"--depths", "LIST", "These depths instead: 0,1,2,10..50:10",
       [this](Text it) { depths_ = parse_depths(it); }},
      repeatable(
          {.names = "--shape",
           .value = "NAMES",
           .help = "Shapes, with commas between them, or 'all' (default: zsuper)",
           .set =
               [this](Text it) { std::ranges::move(parse_list(it), std::back_inserter(shapes_)); },
           .suggestions = {"all"},
           .suggests_shapes = true}),
      repeatable({"--file", "FILE", "The same as FILE", append(files_)}),
      repeatable({"--code", "RUBY",
                  "A job, as '[NAME::]RUBY'; later ones are compared with the first",
                  append(codes_)}),
      repeatable({"--prelude", "RUBY", "Run this once before each --code", append(preludes_)}),
      repeatable({"--filter", "REGEX", "Only the benchmarks whose name matches",
                  [this](Text it) { matches("", filters_.emplace_back(it)); }}),
      versus_option(versus_),
  };
}

void Selection::take_arguments() {
  for (const std::string& argument : arguments_) {
    if (!boost::regex_match(argument, boost::regex(R"(\s*[-+]?[0-9][0-9.,_]*\s*)"))) {
      files_.push_back(argument);
    } else if (!max_) {
      max_ = for_option("MAX", [&] { return parse_depth(argument); });
    } else {
      refuse(step_.has_value(),
             fmt::format("'{}' is a third number, after MAX and STEP", argument));
      step_ = for_option("STEP", [&] { return parse_count(argument, 1, kMaxDepth); });
    }
  }
  refuse(std::ranges::count(files_, "-") > 1, "stdin can be read only once");
  refuse(max_ && !depths_.empty(), "give MAX and STEP or --depths, not both");
  refuse(!preludes_.empty() && codes_.empty(), "--prelude is for --code, and there is none");
}

// Here a name means the catalogue's shape if there is one, so that an edited copy can be set beside
// it. All of the user's own are measured, unless some of them are named.
std::vector<Workload> Selection::shapes(const std::vector<Shape>& own) const {
  std::vector<const Shape*> chosen;
  const auto choose = [&](const Shape& shape) {
    if (std::ranges::count(chosen, &shape) == 0) chosen.push_back(&shape);
  };
  for (const std::string& name : shapes_) {
    if (name == "all") {
      std::ranges::for_each(catalogue(), choose);
    } else if (const Shape* ours = find_shape(name)) {
      choose(*ours);
    } else {
      choose(*for_option("--shape", [&] { return &shape_named(name, own); }));
    }
  }
  if (std::ranges::all_of(chosen, &Shape::is_ours)) std::ranges::for_each(own, choose);
  std::vector<Workload> all;
  all.reserve(chosen.size());
  for (const Shape* shape : chosen) all.push_back(Workload::of(*shape));
  return all;
}

std::vector<Workload> Selection::snippets() const {
  // No part of a name starts with a capital, since Math::PI and 1-Math::PI are Ruby.
  static const boost::regex named(R"(((?:(?![A-Z])[\w\x80-\xFF]++-?)++[?!]?)::(.*))");
  Job job{.preludes = preludes_, .file = std::filesystem::absolute("--code")};
  std::vector<Workload> all;
  for (const std::string& code : codes_) {
    boost::smatch parts;
    const bool has_name = boost::regex_match(code, parts, named);
    job.script = has_name ? parts.str(2) : code;
    refuse(trim(job.script).empty(), fmt::format("--code: '{}' has no Ruby", code));
    job.name = valid_utf8(has_name ? parts.str(1) : trim(code));
    all.push_back(Workload::of(job));
    all.back().comparison = 1;
  }
  return all;
}

void Selection::load(Plan& plan) {
  take_arguments();
  std::vector<Shape> own;
  std::vector<Workload> jobs = snippets();
  for (const std::string& file : files_) {
    Benchmarks benchmarks = read_benchmarks(file);
    if (!benchmarks.refusal.empty()) left_out.push_back(std::move(benchmarks.refusal));
    std::ranges::move(benchmarks.shapes, std::back_inserter(own));
    for (const Job& job : benchmarks.jobs) jobs.push_back(Workload::of(job));
  }
  // A shell's pattern may bring such files along.
  if (jobs.empty() && !left_out.empty()) throw InputError(left_out.front());
  if (!jobs.empty()) {
    refuse(!shapes_.empty() || !own.empty(), "give shapes or jobs, not both");
    refuse(max_ || !depths_.empty(), "jobs have no depths; leave out MAX and --depths");
    plan.workloads = std::move(jobs);
    return;
  }
  if (shapes_.empty() && own.empty()) shapes_.emplace_back(filters_.empty() ? "zsuper" : "all");
  plan.workloads = shapes(own);
  // A shape of the user's that has that name is meant, unless it is all that there is.
  if (const Shape* rival = find_shape(versus_); rival != nullptr) {
    if (std::ranges::count(plan.workloads, versus_, &Workload::name) == 0) {
      plan.workloads.push_back(Workload::of(*rival));
    } else if (plan.workloads.size() == 1 && !plan.workloads.front().known_steady()) {
      plan.workloads.insert(plan.workloads.begin(), Workload::of(*rival));
    }
  }
  plan.depths = depths_;
  if (plan.depths.empty()) {
    const int deepest = max_.value_or(50);
    plan.depths = parse_depths(fmt::format("0..{}:{}", deepest, step_.value_or(5)));
    if (plan.depths.back() != deepest) plan.depths.push_back(deepest);
  }
}

void Selection::narrow(std::vector<Workload>& workloads) const {
  UniqueNames unique;
  for (Workload& workload : workloads) workload.name = unique.claim(workload.name);
  const std::vector<std::string> names = names_of(workloads);
  const auto is_picked = [&](const Workload& it) {
    return std::ranges::all_of(filters_, [&](Text filter) { return matches(it.name, filter); });
  };
  refuse(std::ranges::none_of(workloads, is_picked),
         "--filter matches none of " + listed(names, kNamesListed));
  if (!versus_.empty()) require_benchmark(versus_, names);
  std::erase_if(workloads,
                [&](const Workload& it) { return !is_picked(it) && it.name != versus_; });
  if (!versus_.empty()) require_benchmark(versus_, names_of(workloads));

  std::map<int, std::string> firsts{{0, ""}};
  for (Workload& workload : workloads) {
    const std::string& rival =
        versus_.empty() ? firsts.try_emplace(workload.comparison, workload.name).first->second
                        : versus_;
    if (rival != workload.name) workload.versus = rival;
  }
}

}  // namespace supercall
