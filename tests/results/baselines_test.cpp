#include "results/model/baselines.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "tests/support/catch.hpp"
#include "tests/support/synthetic.hpp"

namespace supercall::testing {
namespace {

using Executables = std::vector<Executable>;

// Up to three --ruby, up to two -e, and perhaps --native, named as a run names them.
Executables random_lineup(std::mt19937_64& random) {
  Executables all;
  const auto add = [&](const std::string& name, const std::string& build, const std::string& mode) {
    all.push_back({.name = name, .build = build, .mode = mode, .identity = build});
  };
  const auto builds = random() % 4;
  for (std::size_t build = 0; build < builds; ++build) {
    const std::string name = fmt::format("b{}", build);
    for (const std::string mode : {"nojit", "yjit", "zjit"}) {
      if (mode == kNoJit || random() % 3 > 0)
        add(builds == 1 ? mode : fmt::format("{}/{}", name, mode), name, mode);
    }
  }
  for (auto count = (random() % 3) + (builds == 0 ? 1 : 0); count > 0; --count)
    add(fmt::format("e{}", count), fmt::format("e{}", count), random() % 2 == 0 ? "yjit" : kNoJit);
  if (random() % 4 == 0) add(kNative, kNative, kNative);
  return all;
}

std::string random_choice(const Executables& all, std::mt19937_64& random) {
  const Executable& one = all[random() % all.size()];
  return std::vector<std::string>{"", one.name, one.build}[random() % 3];
}

void check_any_pairings(const Executables& all, const std::vector<Pairing>& pairings) {
  for (const Pairing& it : pairings) {
    const Executable& subject = all[it.subject];
    const Executable& baseline = all[it.baseline];
    CAPTURE(subject.name, baseline.name);
    const auto count = [&](auto test) {
      return std::ranges::count_if(pairings, [&](const Pairing& other) {
        return other.subject == it.subject && test(other);
      });
    };
    REQUIRE(it.subject != it.baseline);
    REQUIRE(count([&](const Pairing& other) { return other.baseline == it.baseline; }) == 1);
    REQUIRE(count([](const Pairing& other) { return other.primary; }) <= 1);
    REQUIRE(count([](const Pairing& other) { return other.gated; }) <= 1);
    REQUIRE(it.within_build == (subject.build == baseline.build));
    if (it.within_build) REQUIRE(subject.identity == baseline.identity);
    if (!it.gated) continue;
    REQUIRE(subject.mode != kNative);
    if (!it.within_build && std::ranges::count(all, subject.build, &Executable::build) > 1)
      REQUIRE(subject.mode == baseline.mode);
  }
  // Following the baselines never leads in a circle.
  for (const Executable& start : all) {
    const Executable* at = &start;
    for (std::size_t steps = 0; !at->baseline.empty(); ++steps) {
      REQUIRE(steps < all.size());
      at = &*std::ranges::find(all, at->baseline, &Executable::name);
    }
  }
}

TEST_CASE("baselines hold their properties for any lineup and any choice") {
  std::mt19937_64 random(1);
  for (int turn = 0; turn < 2000; ++turn) {
    Executables all = random_lineup(random);
    const std::string chosen = random_choice(all, random);
    CAPTURE(turn, chosen);
    const std::vector<Pairing> pairings = pair_up(all, chosen);
    choose_baselines(all, chosen);
    check_any_pairings(all, pairings);
    // A saved record is read as its run was.
    REQUIRE((pair_up(all) == pairings));
    // A later choice owes nothing to an earlier one.
    Executables other = all;
    choose_baselines(other, all.back().name);
    if (!chosen.empty()) REQUIRE((pair_up(other, chosen) == pairings));

    const bool is_executable = std::ranges::count(all, chosen, &Executable::name) > 0;
    const std::string build = chosen.empty() ? all.front().build : chosen;
    for (const Executable& it : all) {
      const auto twin = std::ranges::find_if(all, [&](const Executable& candidate) {
        return candidate.build == build && candidate.mode == it.mode;
      });
      if (is_executable) {
        REQUIRE(it.baseline == (it.name == chosen ? "" : chosen));
      } else if (chosen.empty() && it.name == it.build && &it != all.data()) {
        REQUIRE(it.baseline == all.front().name);
      } else if (it.build != build && twin != all.end()) {
        REQUIRE(it.baseline == twin->name);
        REQUIRE(it.gated == (it.mode != kNative));
      }
    }
  }
}

TEST_CASE("baselines hold their properties after any merge") {
  std::mt19937_64 random(2);
  for (int turn = 0; turn < 500; ++turn) {
    CAPTURE(turn);
    std::vector<Record> parts(2 + (random() % 2), builds_record({}, {}));
    for (Record& part : parts) {
      part.executables = random_lineup(random);
      const std::string version = std::to_string(random() % 2);
      for (Executable& it : part.executables) it.identity += version;
      choose_baselines(part.executables, random_choice(part.executables, random));
      fill(part, {"zsuper"}, {1}, [](auto&&...) { return 50; }, 0.01, random());
    }
    const Executables all = merged(parts).executables;
    check_any_pairings(all, pair_up(all));
  }
}

TEST_CASE("a JIT is gated against its interpreter only if there is no other build") {
  CHECK(builds_record({"a"}, {"nojit", "yjit"}).executables[1].gated);
  CHECK(!builds_record({"a", "b"}, {"nojit", "yjit"}).executables[1].gated);
}

TEST_CASE("two builds that an old merge gave one name are not one build") {
  Executables all = builds_record({"ruby"}, {"nojit", "zjit"}).executables;
  all.push_back({.name = "nojit#2", .build = "ruby#2", .mode = kNoJit, .identity = "sha256:new"});
  all[1].identity = "sha256:new";
  all[1].baseline = "nojit#2";
  for (const Pairing& it : pair_up(all)) CHECK(!(it.subject == 1 && it.baseline == 0));
}

}  // namespace
}  // namespace supercall::testing
