#include "results/text/secrets.hpp"

#include "drivers/runtime/spec.hpp"
#include "results/model/record_file.hpp"
#include "results/run/run_data.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/synthetic.hpp"

namespace supercall::testing {
namespace {

TEST_CASE("a variable's value is hidden however it is written") {
  const std::string typed =
      GENERATE("env TOKEN=s3cret ruby", "env TOKEN='a s3cret' ruby", "env \"TOKEN=a s3cret\" ruby",
               "env TOKEN=a\\ s3cret ruby", "env RUBYOPT=-W0 http_proxy=me:s3cret@host ruby",
               "env URL=http://[::1]/s3cret ruby", "env TOKEN='a;s3cret' ruby",
               "ssh box 'RUBY_GC_X=1 TOKEN=s3cret ruby'", "sh -c \"TOKEN='a s3cret' exec ruby\"",
               "docker run -eTOKEN=s3cret x ruby", "docker run --env=TOKEN=s3cret x ruby",
               "srun --export=RUBYOPT=-W0,TOKEN=s3cret ruby", "env GEM_HOST_API_KEY=s3cret ruby",
               "env RUBY_API_KEY=s3cret ruby", "env LD_SDK_KEY=s3cret ruby",
               "env my.api-key=s3cret ruby", "env A=RUBYOPT=s3cret ruby");
  const Spec spec = parse_specs(typed).front();
  CHECK_THAT(spec.name, !Has("s3cret") && Has("=..."));
  CHECK_THAT(shown_command(spec.command), !Has("s3cret") && Has("=..."));
  CHECK_THAT(Secrets(spec.command).hide("--executables=a::" + typed + ";b::" + typed),
             !Has("s3cret") && Has(";b::"));
}

TEST_CASE("what tunes Ruby keeps its value") {
  const std::string typed =
      "env RUBY_GC_HEAP_FREE_SLOTS=9 LD_PRELOAD=/a/x=y.so GLIBC_TUNABLES=glibc.malloc.top_pad=1 "
      "/opt/v=2/ruby --yjit-call-threshold=1";
  CHECK(parse_spec(typed).name == typed);
  CHECK(shown_command(shell_split(typed)) == typed);
  CHECK(parse_spec("env A='x y' RUBYOPT=-W0 ruby").name == "env A=... RUBYOPT=-W0 ruby");
}

TEST_CASE("a record that was saved with secrets opens whole without them") {
  Record record = builds_record({}, {});
  for (const std::string value : {"s3cret1", "s3cret2"}) {
    const std::string name = "env TOKEN=" + value + " ruby";
    record.executables.push_back(
        {.name = name, .build = name, .mode = kNoJit, .command = shell_split(name)});
    record.command.push_back(name);
  }
  choose_baselines(record.executables);
  fill(record, {"zsuper"}, {5}, [](auto&&...) { return 50; });
  const Record read = parse_record(render_record(Analysis(record)), "old.json");
  const std::string saved = render_record(Analysis(read));
  CHECK_THAT(saved, !Has("s3cret"));
  CHECK(read.executables[1].name == "env TOKEN=... ruby#2");
  CHECK(read.executables[1].baseline == "env TOKEN=... ruby");
  CHECK(read.executables[0].hidden_check != read.executables[1].hidden_check);
  CHECK(read.benchmarks[0].cells[1].samples == record.benchmarks[0].cells[1].samples);
  CHECK(render_record(Analysis(parse_record(saved, "new.json"))) == saved);
}

}  // namespace
}  // namespace supercall::testing
