#include <cstdint>
#include <cstdlib>
#include <map>
#include <string>

#include "drivers/cli/values.hpp"
#include "drivers/runtime/jit.hpp"
#include "drivers/runtime/spec.hpp"
#include "drivers/worker/protocol.hpp"
#include "results/model/input_error.hpp"
#include "results/model/record_file.hpp"
#include "results/profile/code_map.hpp"
#include "results/profile/event_list.hpp"
#include "results/profile/perf_map.hpp"
#include "results/profile/perf_stat.hpp"
#include "results/run/formats.hpp"
#include "results/text/text.hpp"
#include "results/trace/decision_logs.hpp"

// Each parser must return, or refuse its input with one of our own errors. $PARSER chooses one.
namespace supercall {
namespace {

void attempt(auto parse) {
  try {
    parse();
  } catch (const InputError& error) {
    printable(error.what());
  } catch (const MeasureError& error) {
    printable(error.what());
  }
}

void protocol(std::string_view text) {
  attempt([&] { unframe(frame_of(text).value_or(text), 1); });
  attempt([&] { parse_hello(text); });
  for (const Request& request : {Request(Time{{Order{.repeats = 2}, Order{}}}), Request(Watch{}),
                                 Request(Check{{{5, 6}}}), Request(MakeRoom{}), Request(CountJit{}),
                                 Request(Describe{}), Request(RunTest{}), Request(ListReports{})}) {
    attempt([&] { decode(request, text); });
  }
  attempt([&] { answer_to(text, {}, [](const Order&) { return Timing{}; }); });
}

void perf_output(std::string_view text) {
  const std::vector<std::string_view> lines = split(text, '\n');
  attempt([&] { parse_reading(text, false); });
  attempt([&] { sum_intervals({lines.begin(), lines.end()}); });
  attempt([&] { join_events(parse_events(text)); });
}

void perf_map(std::string_view text) {
  const std::vector<MapEntry> entries = parse_perf_map(text);
  codegen_origins(entries, "send");
  const CodeMap map(entries);
  for (const MapEntry& entry : entries) {
    if (map.find(entry.start).value_or(0) >= entries.size()) std::abort();
  }
}

void traces(std::string_view text) {
  jsc_decisions(text);
  for (const auto parse : {zjit_decisions, yjit_decisions, mjit_decisions}) {
    parse(text, "");
    parse(text, "-");
  }
}

void arguments(std::string_view text) {
  attempt([&] { parse_depths(text); });
  attempt([&] { parse_percent(text, 0, 1); });
  attempt([&] { parse_duration(text); });
  attempt([&] { without_jit_settings(text); });
  attempt([&] {
    for (const Spec& spec : parse_specs(text)) jit_asked_for(spec.command);
  });
}

void record(std::string_view text) {
  attempt([&] {
    const Record read = parse_record(text, "input");
    const Analysis analysis(read);
    for (const Format& format : run_formats()) format.render(analysis, {});
  });
}

}  // namespace
}  // namespace supercall

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace supercall;
  static const std::map<std::string, void (*)(std::string_view)> parsers{
      {"protocol", protocol}, {"perf-output", perf_output}, {"perf-map", perf_map},
      {"traces", traces},     {"arguments", arguments},     {"record", record}};
  const char* const name = std::getenv("PARSER");
  parsers.at(name != nullptr ? name : "protocol")({reinterpret_cast<const char*>(data), size});
  return 0;
}
