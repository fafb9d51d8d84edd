#include "results/history/history.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "results/history/history_tables.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/synthetic.hpp"

namespace supercall::testing {
namespace {

using Factor = std::function<double(int night, int depth)>;
using Edit = std::function<void(int night, Record&)>;

// Four cells. Every third night the machine is 30% slower.
std::vector<Night> nights(int count, const Factor& factor, const Edit& edit = {}) {
  std::vector<Night> all;
  for (int night = 0; night < count; ++night) {
    Record record = nightly_record(
        night, 4, [&](int depth) { return factor(night, depth); }, 1, night % 3 == 1 ? 1.3 : 1);
    if (edit) edit(night, record);
    all.push_back(night_of(record, fmt::format("n{}.json", night)));
  }
  return all;
}

std::string shown(const History& history) { return render_terminal(history_document(history), {}); }

double flat(int /*night*/, int /*depth*/) { return 1; }

Factor step_at(int first, double size) {
  return [=](int night, int depth) { return depth == 2 && night >= first ? size : 1; };
}

void rename_executable(Record& record, std::size_t at, const std::string& name) {
  const std::string old = std::exchange(record.executables[at].name, name);
  record.executables[at].build = name;
  for (Executable& it : record.executables) it.baseline = it.baseline == old ? name : it.baseline;
  for (Cell& cell : record.benchmarks[0].cells)
    cell.executable = cell.executable == old ? name : cell.executable;
}

TEST_CASE("steps of three percent are found on the right night and few are made up") {
  std::mt19937_64 random(1);
  std::normal_distribution<double> noise(0, 0.005);
  const std::size_t length = GENERATE(10U, 30U, 200U);
  CAPTURE(length);
  constexpr int kHistories = 20;
  int found = 0;
  int made_up = 0;
  for (int turn = 0; turn < kHistories; ++turn) {
    std::vector<std::vector<Observation>> all(100);
    std::vector<std::size_t> nights;
    std::vector<Scatter> scatters;
    for (std::vector<Observation>& series : all) {
      nights.push_back(nights.size() < 20 ? 1 + (random() % (length - 1)) : length);
      for (std::size_t at = 0; at < length; ++at)
        series.push_back({noise(random) + (at >= nights.back() ? std::log(1.03) : 0), 0.003});
      scatters.push_back(scatter_of(series));
    }
    const Scatter typical = typical_scatter(scatters);
    for (std::size_t cell = 0; cell < all.size(); ++cell) {
      const std::vector<Step> steps = find_steps(all[cell], 5e-5, typical).steps;
      found += steps.size() == 1 && steps[0].at == nights[cell] ? 1 : 0;
      made_up += nights[cell] == length && !steps.empty() ? 1 : 0;
    }
  }
  CHECK(found >= 0.95 * 20 * kHistories);
  CHECK(made_up == 0);
}

TEST_CASE("history names the night and the revisions whatever the machine does") {
  const History history(
      nights(20,
             [](int night, int depth) { return depth == 2 && night >= 7 && night < 15 ? 1.1 : 1; }),
      {});
  REQUIRE(history.changes.size() == 2);
  CHECK(history.changes[1].factor() == Approx(1.1).epsilon(0.01));
  CHECK_THAT(shown(history), Has("- 2027-01-08, trunk, r6..r7: zsuper at depth 2 takes ") &&
                                 Has("- 2027-01-16, trunk, r14..r15: ") && !Has("unpaired"));
}

TEST_CASE("one odd night is no change and does not hide one") {
  const History history(nights(30,
                               [](int night, int depth) {
                                 return (night == 5 ? 1.5 : 1) * step_at(20, 1.04)(night, depth);
                               }),
                        {});
  REQUIRE(history.changes.size() == 1);
  CHECK(history.changes[0].after->night->date() == "2027-01-21");
  CHECK(history.blips.size() == 4);
}

TEST_CASE("history compares nothing across a change of setting") {
  const auto [cause, change] = GENERATE(table<std::string, void (*)(Record&)>(
      {{"another machine", [](Record& it) { it.executables[1].machine.cpu = "new"; }},
       {"another machine", [](Record& it) { it.executables[1].machine.hostname = "new"; }},
       {"another fixed build", [](Record& it) { it.executables[0].identity = "new"; }},
       {"another fixed build",
        [](Record& it) {
          it.executables[0].identity = "new";
          rename_executable(it, 0, "4.0");
        }},
       {"other flags", [](Record& it) { it.executables[1].flags = {"--zjit"}; }},
       {"other code", [](Record& it) { it.benchmarks[0].source = "new"; }}}));
  const Edit edit = [&, its_change = change](int night, Record& record) {
    if (night >= 10) its_change(record);
  };
  const History history(nights(
                            24,
                            [](int night, int depth) {
                              return (night >= 10 ? 1.2 : 1) * step_at(17, 1.1)(night, depth);
                            },
                            edit),
                        {});
  REQUIRE(history.changes.size() == 1);
  CHECK(history.changes[0].after->night->date() == "2027-01-18");
  CHECK_THAT(shown(history), Has("2027-01-11: " + cause));
}

TEST_CASE("history follows a cell through new names and missing nights") {
  std::vector<Night> all = nights(24, step_at(12, 1.1), [](int night, Record& record) {
    for (Executable& it : record.executables) it.machine.hostname = fmt::format("runner-{}", night);
    rename_executable(record, 1, fmt::format("master-{}", night));
    if (night == 11) record.benchmarks[0].cells[3].failure = "it crashed";
    if (night < 15) record.benchmarks[0].cells.resize(6);
  });
  all.erase(all.begin() + 9, all.begin() + 11);
  all.push_back(all[3]);
  std::ranges::reverse(all);
  const History history(all, {});
  CHECK(history.timelines.size() == 8);
  CHECK(history.timelines[1].entries.size() == 22);
  REQUIRE(history.changes.size() == 1);
  CHECK_THAT(shown(history), Has("2027-01-13, master-12, r8..r12: "));
}

TEST_CASE("history says when it has only unpaired times and heeds the machine's pace") {
  const History history(nights(24, step_at(12, 1.1),
                               [](int night, Record& record) {
                                 record.executables.erase(record.executables.begin());
                                 record.executables[0].baseline.clear();
                                 std::erase_if(record.benchmarks[0].cells, [](const Cell& it) {
                                   return it.executable == "fixed";
                                 });
                                 for (Cell& cell : record.benchmarks[0].cells) {
                                   for (Sample& sample : cell.samples)
                                     sample.driver_pace_ns = night % 3 == 1 ? 3000 : 2000;
                                 }
                               }),
                        {});
  CHECK(history.changes.size() == 1);
  CHECK_THAT(shown(history), Has("trunk has only unpaired times"));
}

TEST_CASE("history judges instruction counts where records have them") {
  const History history(nights(12, flat,
                               [](int night, Record& record) {
                                 if (night > 2)
                                   record.benchmarks[0].cells[1].instructions =
                                       night < 11 ? 1000 : 1020;
                               }),
                        0.015);
  REQUIRE(history.changes.size() == 1);
  CHECK(history.gate == Gate::slower);
  CHECK_THAT(shown(history), Has("r10..r11: zsuper at depth 1 takes +2.0% instructions"));
}

TEST_CASE("history says when a JIT is held against its own interpreter") {
  const History history(nights(12, step_at(11, 1.2),
                               [](int, Record& record) {
                                 record.executables[0] = record.executables[1];
                                 record.executables[0].name = "fixed";
                                 record.executables[0].mode = kNoJit;
                                 record.executables[0].baseline.clear();
                               }),
                        {});
  CHECK_THAT(shown(history), Has("more time relative to fixed") && Has("With no fixed build"));
}

TEST_CASE("history does not count a merged record beside its parts") {
  std::vector<Night> all = nights(3, flat);
  all.push_back(all[1]);
  all.back().merged = {all[2].id};
  CHECK(History(all, {}).nights.size() == 3);
  all.erase(all.begin() + 2);
  CHECK(History(all, {}).nights.size() == 3);
}

TEST_CASE("the history's gate counts the cells that it could not judge") {
  const auto answer = [](void (*change)(Record&)) {
    return shown(History(nights(12, flat,
                                [&](int night, Record& it) {
                                  if (night == 11) change(it);
                                }),
                         0.03));
  };
  CHECK_THAT(answer([](Record&) {}), Has("gate: passed") && !Has("could not be compared"));
  CHECK_THAT(answer([](Record& it) { it.benchmarks[0].cells.resize(6); }),
             Has("1 cell could not be compared, such as zsuper at depth 4, trunk"));
  CHECK_THAT(answer([](Record& it) {
               it.benchmarks[0].cells[7].libraries = it.benchmarks[0].cells[6].libraries = "new";
             }),
             Has("1 cell could not be compared"));
}

TEST_CASE("the history's gate judges the newest record") {
  const auto gate = [](int count, const Factor& factor, const Edit& edit = {}) {
    return History(nights(count, factor, edit), 0.03).gate;
  };
  CHECK(gate(15, flat) == Gate::clear);
  CHECK(gate(15, step_at(14, 1.06)) == Gate::slower);
  CHECK(gate(15, step_at(14, 0.8)) == Gate::clear);
  CHECK(gate(15, step_at(8, 1.06)) == Gate::clear);
  CHECK(gate(1, flat) == Gate::exempt);
  CHECK(gate(2, step_at(1, 1.06)) == Gate::undecided);
  CHECK(gate(15, flat, [](int night, Record& it) {
          it.benchmarks[0].cells[1].failure = night == 14 ? "it crashed" : "";
        }) == Gate::unmeasured);
  // A call that was free, and now is not.
  CHECK(gate(15, [](int night, int depth) { return depth == 1 && night < 14 ? 0.001 : 1; }) ==
        Gate::slower);
}

}  // namespace
}  // namespace supercall::testing
