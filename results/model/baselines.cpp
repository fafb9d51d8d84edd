#include "results/model/baselines.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <optional>
#include <tuple>

#include "results/model/input_error.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

constexpr std::size_t kNamesListed = 12;

using Place = std::optional<std::size_t>;

// The executables, by their places. A build goes by the place of its first.
class Builds {
 public:
  explicit Builds(const std::vector<Executable>& all) : all_(&all) {
    // A name alone is not enough: 0.1.0's merges could give two builds one.
    const auto key = [](const Executable& it) {
      return std::tie(it.build, it.identity, it.description);
    };
    for (const Executable& executable : all) {
      const auto first = std::ranges::find(all, key(executable), key);
      build_of_.push_back(static_cast<std::size_t>(first - all.begin()));
    }
  }

  const Executable& operator[](std::size_t at) const { return (*all_)[at]; }
  [[nodiscard]] std::size_t size() const { return all_->size(); }
  [[nodiscard]] std::size_t build_of(std::size_t at) const { return build_of_[at]; }
  [[nodiscard]] bool share_build(std::size_t left, std::size_t right) const {
    return build_of(left) == build_of(right);
  }
  [[nodiscard]] bool is_alone(std::size_t at) const {
    return std::ranges::count(build_of_, build_of(at)) == 1;
  }
  // As -e makes it, where --ruby would have named it after its mode.
  [[nodiscard]] bool is_as_given(std::size_t at) const {
    return is_alone(at) && (*this)[at].name.starts_with((*this)[at].build) &&
           (*this)[at].name.find("/nojit", (*this)[at].build.size()) == std::string::npos;
  }

  [[nodiscard]] Place find(auto test) const {
    for (std::size_t at = 0; at < size(); ++at) {
      if (test(at)) return at;
    }
    return std::nullopt;
  }
  [[nodiscard]] Place in_mode(std::size_t of_build, std::string_view mode) const {
    return find([&](auto at) { return share_build(at, of_build) && (*this)[at].mode == mode; });
  }
  [[nodiscard]] Place interpreter_of(std::size_t at) const {
    return (*this)[at].has_jit() ? in_mode(at, kNoJit) : std::nullopt;
  }

 private:
  const std::vector<Executable>* all_;
  std::vector<std::size_t> build_of_;
};

// Each executable's own baseline.
using Baselines = std::vector<Place>;

Place mode_by_mode(const Builds& builds, std::size_t subject, std::size_t build) {
  if (builds.share_build(subject, build)) return builds.interpreter_of(subject);
  if (const Place same = builds.in_mode(build, builds[subject].mode)) return same;
  return builds.is_alone(subject) ? builds.build_of(build) : builds.interpreter_of(subject);
}

// After a merge, "trunk" and "m1" both find "trunk@m1", unless something else has that very name.
Baselines by_choice(const Builds& builds, const std::string& chosen) {
  const auto named = [&](std::string Executable::* member, bool exactly) {
    return builds.find([&](std::size_t at) {
      const std::string& name = builds[at].*member;
      if (exactly) return name == chosen;
      return name.starts_with(chosen + '@') ||
             (member == &Executable::build && name.ends_with('@' + chosen));
    });
  };
  Baselines baselines(builds.size());
  for (const bool exactly : {true, false}) {
    if (const Place executable = named(&Executable::name, exactly)) {
      std::ranges::fill(baselines, executable);
      baselines[*executable].reset();
      return baselines;
    }
    if (const Place build = named(&Executable::build, exactly)) {
      for (std::size_t at = 0; at < builds.size(); ++at)
        baselines[at] = mode_by_mode(builds, at, *build);
      return baselines;
    }
  }
  std::vector<std::string> names;
  for (std::size_t at = 0; at < builds.size(); ++at) {
    add_note(names, builds[at].build);
    add_note(names, builds[at].name);
  }
  throw InputError(fmt::format("--baseline: no executable or build is named '{}'; there are {}",
                               chosen, fmt::join(names, ", ")));
}

// The executable of another build that one of this build's has as its baseline.
Place link_of(const Builds& builds, const Baselines& baselines, std::size_t of_build) {
  const Place linked = builds.find([&](std::size_t at) {
    return builds.share_build(at, of_build) && builds[at].mode != kNative &&
           !builds.share_build(baselines[at].value_or(at), at);
  });
  return linked ? baselines[*linked] : std::nullopt;
}

// The executable whose build a later one is compared with. Where several Rubies ran a context, they
// are compared with each other. One Ruby's contexts are compared with its first.
std::size_t first_for(const Builds& builds, std::size_t subject) {
  const std::string& context = builds[subject].context;
  const auto in_context = [&](std::size_t at) { return builds[at].context == context; };
  const bool has_rival =
      builds.find([&](auto at) { return in_context(at) && !builds.share_build(at, subject); })
          .has_value();
  return builds
      .find([&](auto at) {
        return has_rival ? in_context(at) : builds[at].context.empty() == context.empty();
      })
      .value_or(0);
}

Baselines by_default(const Builds& builds) {
  Baselines baselines(builds.size());
  for (std::size_t at = 0; at < builds.size(); ++at) {
    baselines[at] =
        builds.find([&](std::size_t other) { return builds[other].name == builds[at].baseline; });
  }
  if (builds.find([&](auto at) { return link_of(builds, baselines, at).has_value(); }))
    return baselines;
  // Parts of a matrix that ran on several machines are not meant to be compared.
  const bool are_parts = std::ranges::any_of(baselines, &Place::has_value);
  for (std::size_t at = 0; at < builds.size(); ++at) {
    const std::size_t first = first_for(builds, at);
    if (baselines[at] || (are_parts && builds[at].machine != builds[first].machine)) continue;
    if (are_parts && builds.share_build(at, first)) continue;
    baselines[at] = at > first && builds.is_as_given(at) ? first : mode_by_mode(builds, at, first);
  }
  return baselines;
}

// What the gate holds an executable against. Between builds it compares like with like. A JIT is
// held against its own interpreter only where no other --ruby takes that role.
Place held_against(const Builds& builds, const Baselines& baselines, std::size_t subject) {
  if (builds[subject].mode == kNative) return std::nullopt;
  if (const Place link = link_of(builds, baselines, subject)) {
    return builds.is_alone(subject) ? link : builds.in_mode(*link, builds[subject].mode);
  }
  const Place rival = builds.find([&](std::size_t at) {
    return !builds.is_as_given(at) && link_of(builds, baselines, at).has_value();
  });
  return rival ? std::nullopt : baselines[subject];
}

}  // namespace

std::vector<Pairing> pair_up(const std::vector<Executable>& executables,
                             const std::string& chosen) {
  const Builds builds(executables);
  const Baselines baselines = chosen.empty() ? by_default(builds) : by_choice(builds, chosen);
  std::vector<Pairing> pairings;
  for (std::size_t subject = 0; subject < builds.size(); ++subject) {
    const Place gated = held_against(builds, baselines, subject);
    const Place interpreter = builds.interpreter_of(subject);
    for (std::size_t other = 0; other < builds.size(); ++other) {
      const bool beside = builds[subject].mode == kNative
                              ? builds[other].has_jit()
                              : other == interpreter && baselines[other] != subject;
      if (other == baselines[subject] || other == gated || beside) {
        pairings.push_back({subject, other, other == baselines[subject], other == gated,
                            builds.share_build(subject, other)});
      }
    }
  }
  return pairings;
}

void require_benchmark(const std::string& versus, const std::vector<std::string>& names) {
  if (std::ranges::count(names, versus) == 0) {
    throw InputError(fmt::format("--versus: no benchmark is named '{}'; there {} {}", versus,
                                 names.size() == 1 ? "is only" : "are",
                                 listed(names, kNamesListed)));
  }
  if (names.size() == 1)
    throw InputError(
        fmt::format("--versus: there is no other benchmark to compare with '{}'", versus));
}

void choose_versus(std::vector<Benchmark>& benchmarks, const std::string& chosen) {
  std::vector<std::string> names(benchmarks.size());
  std::ranges::transform(benchmarks, names.begin(), &Benchmark::name);
  require_benchmark(chosen, names);
  for (Benchmark& benchmark : benchmarks) benchmark.versus = benchmark.name == chosen ? "" : chosen;
}

void choose_baselines(std::vector<Executable>& executables, const std::string& chosen) {
  const std::vector<Pairing> pairings = pair_up(executables, chosen);
  for (Executable& executable : executables) {
    executable.baseline.clear();
    executable.gated = false;
  }
  for (const Pairing& pairing : pairings) {
    Executable& subject = executables[pairing.subject];
    if (pairing.primary) subject.baseline = executables[pairing.baseline].name;
    subject.gated |= pairing.gated;
  }
}

}  // namespace supercall
