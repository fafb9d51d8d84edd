#include "results/run/merge.hpp"

#include <algorithm>

#include "results/run/formats.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/synthetic.hpp"

namespace supercall::testing {
namespace {

using Names = std::vector<std::string>;

// One build, whose JITs are ten times as fast as its interpreter.
Record part(const std::string& version, const Names& modes, double ns, std::uint64_t seed,
            int depth = 5) {
  Record record = builds_record({"ruby"}, modes);
  for (Executable& it : record.executables) it.identity = version;
  fill(
      record, {"zsuper"}, {depth},
      [&](const std::string&, const Executable& it, int) { return it.has_jit() ? ns / 10 : ns; },
      0.01, seed);
  return record;
}

Record trunk(const std::string& version, double ns, std::uint64_t seed) {
  Record record = part(version, {kNoJit}, ns, seed);
  record.executables[0].name = record.executables[0].build =
      record.benchmarks[0].cells[0].executable = "trunk";
  return record;
}

Names names_in(const Record& record) {
  Names names;
  for (const Executable& it : record.executables) names.push_back(it.name);
  return names;
}

std::string shown(const Record& record) {
  return render_terminal(run_document(Analysis(record)), {});
}

void set_pace(Record& record, std::int64_t machine, std::int64_t in_ruby) {
  for (Cell& cell : record.benchmarks[0].cells) {
    for (Sample& sample : cell.samples) {
      sample.driver_pace_ns = machine;
      sample.pace_ns = {in_ruby};
    }
  }
}

TEST_CASE("a merge follows its arguments and tells namesakes apart by their files") {
  const Record before = trunk("1", 120, 2);
  const Record after = trunk("2", 100, 1);
  Record forwards = merged({before, after});
  CHECK(names_in(forwards) == Names{"trunk@m1", "trunk@m2"});
  for (const char* baseline : {"", "trunk", "m1", "trunk@m1"}) {
    choose_baselines(forwards.executables, baseline);
    CHECK_THAT(shown(forwards),
               Has("Conclusion: trunk@m2 against trunk@m1: faster") && Has("separate runs"));
  }
  CHECK_THAT(shown(merged({after, before})), Has("trunk@m2 against trunk@m1: slower"));
  CHECK(names_in(merge({{"x/old/run.json", before}, {"x/new/run.json", after}})) ==
        Names{"trunk@old/run", "trunk@new/run"});
}

TEST_CASE("a merge renames builds whole and keeps each JIT with its own interpreter") {
  const Record whole = merged(
      {part("3.4", {"nojit", "yjit"}, 200, 1), part("4.0", {"nojit", "yjit", "zjit"}, 100, 2)});
  REQUIRE(names_in(whole) == Names{"nojit@m1", "yjit@m1", "nojit@m2", "yjit@m2", "zjit@m2"});
  const Analysis analysis(whole);
  for (std::size_t at = 0; at < analysis.pairings().size(); ++at) {
    const Pairing& pairing = analysis.pairings()[at];
    CHECK(analysis.benchmarks[0][0].comparisons[at].ratio.value.value_or(0) ==
          Approx(pairing.within_build ? 10 : 2).epsilon(0.03));
    CHECK(pairing.gated == !pairing.within_build);
  }
  CHECK(analysis.pairings().size() == 5);
}

TEST_CASE("runs are pooled only where nothing shows that they differ") {
  Record first = part("1", {"nojit", "yjit"}, 100, 1);
  Record second = part("1", {"nojit", "yjit"}, 102, 2);
  const auto processes = [](const Record& record) {
    return record.benchmarks[0].cells[1].samples.size();
  };
  CHECK(processes(merged({first, second})) == 24);
  CHECK(processes(merged({first, first})) == 12);
  CHECK(processes(merged({first, merged({first, second})})) == 24);

  std::string why;
  SECTION("other flags") {
    second.executables[1].flags.emplace_back("--yjit-code-gc");
    why = "their flags differ";
  }
  SECTION("other variables in the command") {
    second.executables[1].command = {"env", "RUBYOPT=-W0", "ruby"};
    why = "set different variables";
  }
  SECTION("other hidden values") {
    second.executables[1].hidden_check = 7;
    why = "set different variables";
  }
  SECTION("another environment") {
    second.executables[0].environment["RUBY_GC_HEAP_FREE_SLOTS"] = "1";
    why = "RUBY_GC_HEAP_FREE_SLOTS differs";
  }
  SECTION("another machine") {
    second.executables[1].machine.cpu = "other";
    why = "their machines differ";
  }
  SECTION("other libraries") {
    first.benchmarks[0].cells[0].libraries = "a";
    second.benchmarks[0].cells[0].libraries = "b";
    why = "the libraries that zsuper at depth 5 requires differ";
  }
  SECTION("figures that disagree") {
    second = part("1", {"nojit", "yjit"}, 115, 2);
    why = "ns in one and 11";
  }
  const Record whole = merged({first, second});
  CHECK(whole.executables.size() == 4);
  CHECK(processes(whole) == 12);
  CHECK_THAT(shown(whole), Has("ruby@m1 and ruby@m2 are not pooled: ") && Has(why));
}

TEST_CASE("a run that a merged record holds counts once") {
  const Record second = trunk("2", 130, 2);
  const Record whole = merged({trunk("1", 100, 1), second});
  CHECK(merged({whole, second}) == whole);
}

TEST_CASE("a slower machine in one of two runs is not called a slower build") {
  Record before = trunk("1", 100, 1);
  Record after = trunk("2", 130, 2);
  set_pace(before, 2000, 2700);
  set_pace(after, 3000, 2700);
  Record whole = merged({before, after});
  whole.fail_if_slower = 0.05;
  CHECK(Analysis(whole).gate == Gate::undecided);
  CHECK_THAT(shown(whole),
             Has("against trunk@m1: inconclusive") && Has("different speeds of the machine"));
  // As from Ruby 3.4 to 4.0.
  set_pace(after, 2000, 5200);
  whole = merged({before, after});
  whole.fail_if_slower = 0.05;
  CHECK(Analysis(whole).gate == Gate::slower);
}

TEST_CASE("a part that has another baseline keeps its ratios") {
  const auto against = [](const std::string& master, int depth) {
    Record record = builds_record({"master", "patch"}, {kNoJit});
    record.executables[0].identity = master;
    fill(
        record, {"zsuper"}, {depth},
        [](const std::string&, const Executable& it, int) {
          return it.build == "patch" ? 50 : 100;
        },
        0.01, static_cast<std::uint64_t>(depth));
    return record;
  };
  const Record whole = merged({against("1", 5), against("2", 10), against("2", 15)});
  REQUIRE(whole.executables.size() == 4);
  CHECK(whole.executables[3].baseline == "master/nojit@m2");
  const Analysis analysis(whole);
  for (const Row& row : analysis.benchmarks[0])
    CHECK(std::ranges::count(row.comparisons, Verdict::faster, &Comparison::verdict) == 1);
}

TEST_CASE("parts of one build with different JITs become one build") {
  CHECK(names_in(merged({part("1", {"nojit", "yjit"}, 100, 1),
                         part("1", {"nojit", "zjit"}, 100, 2)})) == Names{"nojit", "yjit", "zjit"});
}

TEST_CASE("a ratio across machines is given only on request and says so") {
  Record there = part("1", {"nojit", "yjit"}, 200, 2);
  for (Executable& executable : there.executables) executable.machine.hostname = "far";
  Record whole = merged({part("1", {"nojit", "yjit"}, 100, 1), there});
  CHECK_THAT(shown(whole), !Has("across machines"));
  choose_baselines(whole.executables, "nojit@m2");
  CHECK_THAT(shown(whole),
             Has("nojit@m1/nojit@m2 is a ratio across machines") && Has("separate runs"));
  const Analysis analysis(whole);
  CHECK(*analysis.benchmarks[0][0].comparisons[*analysis.primary_pairing(0)].ratio.value ==
        Approx(2).epsilon(0.02));
}

}  // namespace
}  // namespace supercall::testing
