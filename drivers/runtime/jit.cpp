#include "drivers/runtime/jit.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "results/text/text.hpp"

namespace supercall {
namespace {

using Flags = std::vector<std::string>;

Flags no_flags(std::string_view /*version*/, bool /*for_jobs*/) { return {}; }

std::string mjit_flag(std::string_view version) {
  return version_at_least(version, "3.1") ? "--mjit" : "--jit";
}

using Version = std::string_view;

std::string no_flag(Version /*version*/) { return ""; }

constexpr std::array kJits{
    Jit{.name = "yjit",
        .switch_on = [](Version) -> std::string { return "--yjit"; },
        // YJIT 3.1 fills all of its 256 MiB when it starts, which takes a tenth of a second.
        .harness_flags =
            [](Version version, bool for_jobs) {
              return for_jobs || version_at_least(version, "3.2")
                         ? Flags{}
                         : Flags{"--yjit-exec-mem-size=16"};
            },
        .counters_flag = [](Version version) -> std::string {
          return version_at_least(version, "3.3") ? "--yjit-stats=quiet" : "";
        },
        .counters = "RubyVM::YJIT.runtime_stats",
        .perf_map_flag = [](Version version) -> std::string {
          if (version_at_least(version, "3.4")) return "--yjit-perf=iseq";
          return version_at_least(version, "3.3") ? "--yjit-perf" : "";
        }},
    Jit{.name = "zjit",
        .switch_on = [](Version) -> std::string { return "--zjit"; },
        .harness_flags = no_flags,
        .counters_flag = [](Version) -> std::string { return "--zjit-stats-quiet"; },
        .counters = "RubyVM::ZJIT.stats",
        .perf_map_flag = [](Version) -> std::string { return "--zjit-perf"; }},
    Jit{.name = "rjit",
        .switch_on = [](Version) -> std::string { return "--rjit"; },
        .harness_flags = no_flags,
        .counters_flag = [](Version) -> std::string { return "--rjit-stats"; },
        .counters = "RubyVM::RJIT.runtime_stats",
        .perf_map_flag = no_flag},
    Jit{.name = "mjit",
        .switch_on = mjit_flag,
        // It would compile in the background, and keep only 100 methods.
        .harness_flags =
            [](Version version, bool) {
              return Flags{mjit_flag(version) + "-wait", mjit_flag(version) + "-max-cache=20000"};
            },
        .counters_flag = no_flag,
        .perf_map_flag = no_flag,
        .runs_a_compiler = true},
};

// "jit" or a JIT's name, if `text` is that, or that and then "-" or "=".
std::optional<std::string> leading_jit(std::string_view text) {
  const std::string_view name = text.substr(0, text.find_first_of("-="));
  if (name != "jit" && find_jit(name) == nullptr) return std::nullopt;
  return std::string(name);
}

// The JIT in the list of features after `prefix`: --enable=gems,yjit.
std::optional<std::string> jit_feature(std::string_view flag, std::string_view prefix) {
  if (!flag.starts_with(prefix) || flag.size() == prefix.size()) return std::nullopt;
  for (const std::string_view feature : split(flag.substr(prefix.size() + 1), ',')) {
    if (std::optional<std::string> jit = leading_jit(feature)) return jit;
  }
  return std::nullopt;
}

}  // namespace

Flags with_features_joined(const Flags& flags) {
  Flags joined;
  for (const std::string& flag : flags) {
    if (!joined.empty() && (joined.back() == "--enable" || joined.back() == "--disable")) {
      joined.back().append("=").append(flag);
    } else {
      joined.emplace_back(flag);
    }
  }
  return joined;
}

bool version_at_least(std::string_view version, std::string_view least) {
  const auto numbers = [](std::string_view text) {
    std::array<int, 3> parts{};
    const std::vector<std::string_view> pieces = split(text, '.');
    for (std::size_t at = 0; at < std::min(parts.size(), pieces.size()); ++at) {
      const std::string_view digits =
          pieces[at].substr(0, pieces[at].find_first_not_of("0123456789"));
      parts.at(at) = parse_number<int>(digits).value_or(0);
    }
    return parts;
  };
  return numbers(version) >= numbers(least);
}

std::span<const Jit> jits() { return kJits; }

const Jit* find_jit(std::string_view name) {
  const auto* found = std::ranges::find(kJits, name, &Jit::name);
  return found == kJits.end() ? nullptr : found;
}

std::optional<std::string> jit_of_flag(std::string_view flag) {
  if (!flag.starts_with("--")) return std::nullopt;
  const std::optional<std::string> jit = leading_jit(flag.substr(2));
  return jit ? jit : jit_feature(flag, "--enable");
}

std::string jit_asked_for(const std::vector<std::string>& flags) {
  std::string asked;
  bool held_back = false;
  for (const std::string& flag : with_features_joined(flags)) {
    if (const std::optional<std::string> jit = jit_of_flag(flag)) {
      if (asked.empty() || *jit != "jit") asked = *jit;
      held_back |= flag.ends_with("jit-disable");
    } else if (const std::optional<std::string> off = jit_feature(flag, "--disable")) {
      if (*off == "jit" || *off == asked) asked.clear();
    }
  }
  return held_back ? "" : asked;
}

Environment without_jit_settings(std::string_view rubyopt) {
  Environment changes{{"RUBY_YJIT_ENABLE", std::nullopt}, {"RUBY_ZJIT_ENABLE", std::nullopt}};
  const std::vector<std::string_view> given = words(rubyopt);
  Flags flags = with_features_joined({given.begin(), given.end()});
  const auto is_about_a_jit = [](const std::string& flag) {
    // In RUBYOPT the first dash is optional.
    return jit_of_flag(flag) || jit_of_flag('-' + flag) || flag == "--enable=all" ||
           flag == "--enable-all";
  };
  if (std::erase_if(flags, is_about_a_jit) > 0) {
    changes["RUBYOPT"] = fmt::format("{}", fmt::join(flags, " "));
  }
  return changes;
}

}  // namespace supercall
