#include <fmt/format.h>

#include <set>

#include "drivers/process/files.hpp"
#include "drivers/runtime/jit.hpp"
#include "generators/benchmark_file.hpp"
#include "generators/chain.hpp"
#include "generators/workload.hpp"
#include "results/model/json.hpp"
#include "results/model/record_file.hpp"
#include "results/text/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/parts.hpp"

namespace supercall::testing {
namespace {

// For each receiver: the chain's methods that were entered, how many of them differ, how deeply
// they were nested, the arguments that the last one got, and the result.
constexpr std::string_view kObserver = R"ruby(
def observe
  entered = []
  nesting = deepest = 0
  arguments = nil
  trace = TracePoint.new(:call, :return) do |event|
    next unless event.path == __FILE__ && event.method_id != :once
    next nesting -= 1 if event.event == :return
    entered << [event.defined_class, event.lineno]
    deepest = [deepest, nesting += 1].max
    scope = event.binding
    arguments = (%i[x y args opts] & scope.local_variables).map { |name| scope.local_variable_get(name) }
  end
  result = nil
  trace.enable { result = yield }
  values = arguments.to_a.flat_map { |value| value.is_a?(Hash) ? value.values : value }
  "#{entered.size} #{entered.uniq.size} #{deepest} [#{values.join(',')}] #{result == 1 ? 1 : result.class}"
end
)ruby";

std::string expected(const Shape& shape, int depth) {
  const auto is = [&](const std::set<std::string>& names) { return names.contains(shape.name); };
  const int methods = (is({"visibility"}) ? 0 : depth) +
                      (is({"cfunc", "cfunc-args", "attr", "attr-writer", "struct"}) ? 0 : 1);
  std::string arguments;
  if (is({"explicit", "optional", "splat", "kwargs", "explicit-kwargs", "kwsplat", "splat-all",
          "ruby2-keywords", "forward", "initialize-kwargs"}))
    arguments = "2,1";
  if (is({"cfunc-args"}) && depth > 0) arguments = "0,2";
  if (is({"attr-writer"}) && depth > 0) arguments = "1";
  std::string result = is({"respond-to-missing"}) ? "TrueClass" : "1";
  if (is({"cfunc", "initialize", "initialize-kwargs"})) result = fmt::format("C{}", depth);
  return fmt::format("{0} {0} {0} [{1}] {2}\n", methods, arguments, result);
}

TEST_CASE("every shape passes through exactly N levels with its arguments and result") {
  const std::string version = GENERATE("2.5", "3.1", "3.4", "4.0");
  NEEDS_RUBY(ruby, version);
  for (const Shape& shape : catalogue()) {
    if (!version_at_least(version, shape.needs_ruby)) continue;
    for (const int depth : {0, 1, 7}) {
      std::string program =
          fmt::format("{}{}receiver = {}\n", kObserver, chain_definitions(shape, depth),
                      chain_receiver(shape, depth));
      std::string wanted;
      for (int turn = 0; turn < shape.receivers; ++turn) {
        program +=
            fmt::format("puts observe {{ {} }}\n", chain_call(shape, depth, std::to_string(turn)));
        wanted += expected(shape, depth);
      }
      const Result result = run_command({{ruby, "--disable-gems", "-"}}, program);
      INFO(version << ' ' << shape.name << ' ' << depth << '\n' << result.err);
      CHECK(result.out == wanted);
    }
  }
}

TEST_CASE("each level of the visibility shape has an entry of its own but no code") {
  const std::string version = GENERATE("2.5", "4.0");
  NEEDS_RUBY(ruby, version);
  const std::string program =
      chain_definitions(*find_shape("visibility"), 7) +
      "print C7.ancestors.count { |it| it.instance_methods(false) == [:foo] }";
  CHECK(run_command({{ruby, "-"}}, program).out == "8\n");
}

TEST_CASE("the catalogue has every form once") {
  std::set<std::string_view> names;
  for (const Shape& shape : catalogue()) names.insert(shape.name);
  CHECK(names.size() == 37);
  CHECK(names.size() == catalogue().size());
  CHECK(closest_shape("kwarg").name == "kwargs");
  CHECK(closest_shape("define_method").name == "define-method");
  CHECK(cli({"shapes", "--format", "csv"}).csv().size() == 37);
  CHECK_THAT(cli({"shapes"}).out, Has("super(x: x, y: y)") && Has("supercall shapes NAME"));
  CHECK_THAT(cli({"shapes", "defined-super"}).out, Has("def foo; super if defined?(super); end"));
}

TEST_CASE("a shape's source is as released records have it, so that they merge with new ones") {
  const std::string file = SUPERCALL_SOURCE "/results/reference/catalogue.json";
  const Record record = parse_record(read_file(file, kMaxJsonBytes), file);
  for (const Benchmark& benchmark : record.benchmarks)
    CHECK(sample_source(Workload::of(*find_shape(benchmark.name))) == benchmark.source);
}

std::vector<Shape> shapes_in(const std::string& text) {
  return parse_benchmarks(text, "s.yml", "/s.yml").shapes;
}

TEST_CASE("a shape's export reads back as the same code but as a user's own") {
  for (const Shape& shape : catalogue()) {
    const Workload own = Workload::of(shapes_in(shapes_file({&shape, 1})).at(0));
    CHECK(sample_source(own) == sample_source(Workload::of(shape)));
    CHECK(own.shape->check == shape.check);
    CHECK(own.needs_ruby() == shape.needs_ruby);
    CHECK_FALSE(own.known_steady());
    CHECK(group_depths(own, std::vector{1, 2, 3}).size() == 3);
  }
}

TEST_CASE("a user's shape takes what it lacks from zsuper and all else is plain Ruby") {
  const std::vector<Shape> shapes = shapes_in(R"(
shapes:
  - name: plain
  - name: odd
    bottom: ''
    level: |
      f(%{i}, %{below}, %{n}) { "#{x} {i} %s %{text}" }
)");
  CHECK(sample_source(Workload::of(shapes.at(0))) == sample_source(Workload::of(catalogue()[0])));
  CHECK(shapes.at(0).check.empty());
  CHECK(chain_definitions(shapes.at(1), 1) == "\nf(1, 0, 1) { \"#{x} {i} %s %{text}\" }\n");
}

TEST_CASE("a bad file of shapes is refused with its line") {
  CHECK_THROWS_WITH(shapes_in("shapes:\n- level: x"),
                    Has("line 2") && Has("no 'name'") && Has("taken for shapes"));
  CHECK_THROWS_WITH(shapes_in("shapes:\n- name: a\n  sharing: hierarchy"),
                    Has("line 3") && Has("'sharing'"));
  CHECK_THROWS_WITH(shapes_in("shapes:\n- name: a\n  receiver: C%{i}.new"),
                    Has("line 3") && Has("only in 'level'"));
  CHECK_THROWS_WITH(shapes_in("shapes:\n- name: a\n- name: a"), Has("line 3") && Has("two shapes"));
  CHECK_THROWS_WITH(shapes_in("shapes:\n- name: a\n  receivers: 0"), Has("from 1 to"));
  CHECK_THROWS_WITH(shapes_in("shapes:\n  name: a"), Has("must be a list"));
}

TEST_CASE("an exported script times itself") {
  NEEDS_RUBY(ruby, "4.0");
  for (const char* shape : {"zsuper", "refinement", "polymorphic"}) {
    const Result script = cli({"generate", "--shape", shape, "--depth", "4"});
    const Result timed = run_command({{ruby, "--yjit", "-"}}, script.out);
    INFO(shape << timed.err);
    CHECK(parse_number<double>(words(split(timed.out, '\n').at(1)).front()).value_or(0) > 1);
    CHECK_THAT(timed.out, Has("ns per call"));
  }
}

TEST_CASE("every shape's benchmark-driver export is a job that runs") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  Arguments arguments{"-e", ruby + " --disable-gems", "--max-time", "1ms"};
  for (const Shape& shape : catalogue()) {
    const std::string& name = shape.name;
    arguments.emplace_back("--file");
    arguments.push_back(scratch.write(
        name + ".yml", cli({"generate", "--shape", name, "--as", "benchmark-driver"}).out));
  }
  const Result result = quick_run(arguments);
  INFO(result.err);
  CHECK(result.status == 0);
  CHECK(result.csv().size() == catalogue().size());
}

TEST_CASE("the worker export is what run sends") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  const std::string spy =
      scratch.script("spy", fmt::format("tee {}.$$ | {} \"$@\"", scratch.path("sent"), ruby));
  REQUIRE(quick_run({"--shape", "block", "--depths", "3", "-e", spy}).status == 0);
  const std::string exported =
      cli({"generate", "--shape", "block", "--depth", "3", "--as", "worker"}).out;
  CHECK(exported.ends_with("\n__END__\n"));
  CHECK(scratch.read(scratch.list().front()).find(exported) != std::string::npos);
}

TEST_CASE("groups hold each depth once and stay small") {
  std::vector<int> depths(501);
  for (std::size_t at = 0; at < depths.size(); ++at) depths[at] = static_cast<int>(at) * 20;
  for (const char* name : {"zsuper", "direct"}) {
    std::vector<int> all;
    for (const std::vector<int>& group : group_depths(Workload::of(*find_shape(name)), depths)) {
      CHECK(group.size() <= 64);
      if (group.back() > 5000) CHECK(group.size() == 1);
      all.insert(all.end(), group.begin(), group.end());
    }
    CHECK(all == depths);
  }
  CHECK(group_depths(Workload::of(*find_shape("refinement")), depths).size() == depths.size());
}

TEST_CASE("any bytes survive as a Ruby string") {
  NEEDS_RUBY(ruby, "4.0");
  const std::string text = "a\"#{exit}\\\n\xff\x01";
  CHECK(run_command({{ruby, "-"}}, "puts " + ruby_string(text) + ".unpack1('H*')").out ==
        "6122237b657869747d5c0aff01\n");
}

}  // namespace
}  // namespace supercall::testing
