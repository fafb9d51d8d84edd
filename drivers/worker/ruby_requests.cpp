#include "drivers/worker/ruby_requests.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "generators/chain.hpp"
#include "generators/embedded.hpp"
#include "results/text/secrets.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

std::string ruby_array(const std::vector<std::string>& words) {
  std::string text = "[";
  for (const std::string& word : words) text += ruby_string(word) + ", ";
  return text + ']';
}

template <class Number>
Number number_in(std::string_view text) {
  const std::optional<Number> number = parse_number<Number>(text);
  if (!number) throw MeasureError(fmt::format("gave '{}' for a number", printable(text)));
  return *number;
}

}  // namespace

std::string ruby_for(const MakeRoom& request) {
  return fmt::format("Heap.make_room([{}], {})", fmt::join(request.object_sizes, ", "),
                     request.phase ? fmt::format("{:f}", *request.phase) : "nil");
}

std::string ruby_for(const HoldCollector& request) {
  return request.hold ? "GC.start(full_mark: false); GC.disable" : "GC.enable";
}

std::string ruby_for(const TearDown& /*request*/) { return "teardown.call; nil"; }

std::string ruby_for(const CountJit& request) {
  return fmt::format("{}{}({}, {}) {{ {} }}", embedded_ruby("counters.rb"),
                     request.once ? "count_once" : "count_loop", request.depth, request.calls,
                     request.counters);
}

std::string ruby_for(const ListReports& /*request*/) { return "Suite.listing"; }

std::string ruby_for(const Describe& /*request*/) { return std::string(embedded_ruby("probe.rb")); }

std::string ruby_for(const Identify& /*request*/) {
  return std::string(embedded_ruby("identity.rb"));
}

std::string ruby_for(const IdentifyLibraries& /*request*/) {
  return std::string(embedded_ruby("libraries.rb"));
}

std::string ruby_for(const ListBytecode& request) {
  return fmt::format("need_frames({})\n({}).call({}, {})", request.depth,
                     embedded_ruby("listing.rb"), ruby_string(request.program),
                     ruby_string(request.file));
}

std::string ruby_for(const ReadFile& request) {
  return fmt::format("File.binread({0}, {1}, {2}) if File.exist?({0})", ruby_string(request.path),
                     request.bytes, request.offset);
}

// Podman gives a bare image a root folder that even its owner must first make writable.
std::string ruby_for(const MakeTmp& /*request*/) {
  return "(File.chmod(0o755, '/'); Dir.mkdir('/tmp')) unless Dir.exist?('/tmp')";
}

std::string ruby_for(const ChangeStart& request) {
  std::string ruby;
  for (const auto& [name, value] : request.environment) {
    ruby += fmt::format("ENVIRONMENT[{}] = {}\n", ruby_string(name),
                        value ? ruby_string(*value) : "nil");
  }
  return ruby + fmt::format("COMMAND.insert(-2, *{})", ruby_array(request.flags));
}

std::string ruby_for(const WatchDriver& /*request*/) { return "watch_driver"; }

std::string ruby_for(const RunTest& request) {
  std::string files;
  for (const auto& [word, text] : request.files)
    files += fmt::format("{} => {}, ", ruby_string(word), ruby_string(text));
  // Without /proc, a worker does not know how it was started.
  const std::string command =
      fmt::format("COMMAND.empty? ? {} : [File.readlink('/proc/self/exe'), *COMMAND[1..-{}]]",
                  ruby_array(request.command), request.added_flags + 2);
  return fmt::format(
      "{}\nTracer.new(flags: {}, prelude: {}, arguments: {}, folder: {}, files: {{{}}})"
      ".run({}, {}, {})",
      embedded_ruby("tracer.rb"), ruby_array(request.flags), ruby_string(request.prelude),
      ruby_array(request.arguments), ruby_string(request.folder), files, command,
      request.timeout.count(), request.most_bytes);
}

void read_value(std::string_view value, std::int64_t& reply) {
  reply = number_in<std::int64_t>(value);
}

void read_value(std::string_view value, CountJit::Reply& reply) {
  for (const std::string_view line : split(value, '\n')) {
    if (line.empty()) continue;
    const std::size_t space = line.find(' ');
    reply[valid_utf8(line.substr(space + 1))] = number_in<double>(line.substr(0, space));
  }
}

void read_value(std::string_view value, Describe::Reply& reply) {
  const std::vector<std::string_view> parts = split(value, '\0');
  for (std::size_t at = 0; at + 1 < parts.size(); at += 2)
    reply.emplace(parts[at], valid_utf8(parts[at + 1]));
}

void read_value(std::string_view value, Reports& reply) {
  const std::vector<std::string_view> parts = split(value, '\0');
  reply.trouble = valid_utf8(parts.front());
  for (std::size_t at = 1; at + 2 < parts.size(); at += 3) {
    Reports::Report& report = reply.all.emplace_back();
    report.comparison = number_in<int>(parts[at]);
    if (parts[at + 1] == "string") report.form = Form::string_report;
    if (parts[at + 1] == "counted") report.form = Form::counted_report;
    report.label = parts[at + 2];
  }
}

void read_value(std::string_view value, TestRun& reply) {
  const std::vector<std::string_view> parts = split(value, '\0');
  if (parts.size() < 3) throw MeasureError("did not say how the test ended");
  if (const auto how = words(parts[0]); how.size() == 3)
    reply.ending = {number_in<int>(how[1]), number_in<int>(how[2])};
  reply.flood = parts[0] == "flood";
  reply.folder = parts[1];
  for (const std::string_view variable : split(parts[2], '\n')) {
    if (tunes_ruby(split(variable, '=').front())) reply.variables.emplace_back(variable);
  }
  reply.command.assign(parts.begin() + 3, parts.end());
}

}  // namespace supercall
