#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <filesystem>
#include <random>
#include <set>

#include "results/model/input_error.hpp"
#include "results/model/record_file.hpp"
#include "results/run/formats.hpp"
#include "results/run/run_data.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/synthetic.hpp"

namespace supercall::testing {
namespace {

double plain_cost(const std::string& name, int depth) {
  return (name == "nojit" ? 30.0 : 3.0) * (depth + 1);
}

std::string saved(const Record& record) { return render_record(Analysis(record)); }
std::string shown(const Record& record) {
  return render_terminal(run_document(Analysis(record)), {1000});
}

Record random_record(std::mt19937_64& random) {
  const auto pick = [&](std::vector<std::string> texts) { return texts[random() % texts.size()]; };
  const auto text = [&] {
    return pick({"", "plain", "q\"uo\\te\n\t", "深さ é 😀", "\x1b[31m", "=1+1"});
  };
  std::vector<int> depths;
  for (int depth = 0; depth < 6; depth += 1 + static_cast<int>(random() % 3))
    depths.push_back(depth);
  Record record = sweep_costing(depths, plain_cost, random());
  record.seed = random();
  record.command = {text(), text()};
  record.benchmarks[0].name = pick({"zsuper", "splat"});
  record.benchmarks[0].gc_off = random() % 4 == 0;
  if (random() % 2 == 0) record.fail_if_slower = 0.25;
  const std::string identity = pick({"sha256:1", "sha256:1", "sha256:2"});
  const std::string host = pick({"box", "box", "other"});
  for (Executable& executable : record.executables) {
    executable.identity = identity;
    executable.machine.hostname = host;
    executable.environment = {{"RUBYOPT", "-W0"}};
  }
  for (Cell& cell : record.benchmarks[0].cells) {
    if (random() % 8 == 0) cell.failure = "crashed " + text();
    if (random() % 8 == 0) cell.notes = {text()};
    if (random() % 8 == 0)
      cell.events = {{"cycles", 12.5, "", true}, {"misses", std::nullopt, "not supported"}};
    if (random() % 8 == 0) cell.jit_counters = {100, {{"exits", 7}, {text(), 0.5}}};
    if (random() % 4 == 0)
      cell.recipes = {{.skip = 9, .object_sizes = {40}, .witness = Witness{7, 1.5, 2}}};
    cell.samples.resize(random() % 13);
  }
  return record;
}

TEST_CASE("records survive saving") {
  std::mt19937_64 random(1);
  for (int turn = 0; turn < 200; ++turn) {
    const Record record = random_record(random);
    const Record read = parse_record(saved(record), "run.json");
    REQUIRE(read.benchmarks == record.benchmarks);
    REQUIRE(saved(read) == saved(record));
    REQUIRE(shown(read) == shown(record));
  }
}

TEST_CASE("any merge gives a record that opens and keeps every sample") {
  std::mt19937_64 random(2);
  const auto samples = [](const Record& record) {
    std::set<std::vector<std::int64_t>> all;
    for (const Benchmark& benchmark : record.benchmarks) {
      for (const Cell& cell : benchmark.cells) {
        for (const Sample& it : cell.samples) {
          if (cell.failure.empty()) all.insert(it.call_ns);
        }
      }
    }
    return all;
  };
  for (int turn = 0; turn < 100; ++turn) {
    std::vector<Record> records{random_record(random), random_record(random),
                                random_record(random)};
    records.push_back(merged({records[0], random_record(random)}));
    std::ranges::shuffle(records, random);
    const Record whole = merged(records);
    REQUIRE(saved(parse_record(saved(whole), "merged.json")) == saved(whole));
    REQUIRE(whole.id == records.front().id);
    for (const Record& part : records)
      REQUIRE(std::ranges::includes(samples(whole), samples(part)));
  }
}

TEST_CASE("a ratio says when it is not the quotient of its row, and a cell what was not compiled") {
  Record record = two_executables();
  record.benchmarks[0].cells = {cell_costing("nojit", 1, {80, 80, 80, 80, 40, 40, 40, 40}),
                                cell_costing("yjit", 1, {8, 8, 8, 8})};
  CHECK_THAT(shown(record), Has("yjit/nojit is not the quotient") && !Has("left out"));
  record.benchmarks[0].cells[1] = cell_costing("yjit", 1, {8, 8, 8, 8, 4, 4, 4, 4});
  record.benchmarks[0].cells[1].samples.back().not_compiled = true;
  CHECK_THAT(shown(record), !Has("quotient") && Has("1 of 8 processes did not stay compiled"));
}

TEST_CASE("a damaged record is refused with the cause") {
  const std::string good = saved(sweep_costing({5}, plain_cost));
  const auto with = [&](const std::string& from, const std::string& to) {
    return parse_record(boost::replace_first_copy(good, from, to), "run.json");
  };
  CHECK_THROWS_WITH(parse_record(good.substr(0, 900), "run.json"),
                    Has("run.json: line") && Has("cut short"));
  CHECK_THROWS_WITH(parse_record("[1]", "x"), Has("not a supercall record"));
  CHECK_THROWS_WITH(parse_record(std::string(1000, '['), "x"), Has("too deep"));
  CHECK_THROWS_WITH(with("\"format_version\": 1", "\"format_version\": 2"), Has("newer supercall"));
  CHECK_THROWS_WITH(with("\"calls\":10000", "\"calls\":\"x\""),
                    Has("/benchmarks/0/cells/0/samples/0/calls"));
  CHECK_THROWS_WITH(with("\"calls\":10000", "\"calls\":0"), Has("lacks its calls"));
  CHECK_THROWS_WITH(with("\"executable\": \"yjit\"", "\"executable\": \"x\""),
                    Has("unknown executable"));
}

TEST_CASE("every reference record opens whole") {
  int opened = 0;
  for (const auto& entry :
       std::filesystem::directory_iterator(SUPERCALL_SOURCE "/results/reference")) {
    if (entry.path().extension() != ".json") continue;
    const Result result = cli({"report", entry.path(), "--format", "csv"});
    INFO(entry.path() << result.err);
    REQUIRE(result.status == 0);
    for (const CsvRow& row : result.csv())
      CHECK(number(row, "processes") >= kMinExpensiveProcesses);
    CHECK(result.csv().size() >= 22);
    ++opened;
  }
  CHECK(opened == 3);
}

}  // namespace
}  // namespace supercall::testing
