#include "generators/benchmark_file.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/regex.hpp>
#include <filesystem>

#include "generators/yaml.hpp"

namespace supercall {
namespace {

// In `pattern`, ^ is the start of any line.
bool has(const std::string& text, const char* pattern) {
  return boost::regex_search(text, boost::regex(pattern, boost::regex::no_mod_s));
}

int line_at(std::string_view text, std::size_t position) {
  return static_cast<int>(std::ranges::count(text.substr(0, position), '\n')) + 1;
}

[[noreturn]] void refuse(const std::string& name, int line, std::string_view kind,
                         std::string_view problem) {
  throw BenchmarkFileError(
      fmt::format("{}: line {}: {} (taken for {})", name, line, problem, kind));
}

// yaml-cpp takes these for text, so its own error comes later or is odd.
std::string spacing_hint(const std::string& text, int line) {
  // A line of a block may have tabs after the block's own indentation.
  for (const auto& [pattern, problem] :
       {std::pair(R"(^\t+[^\s#]|:\r?\n *\t)", "is indented with a tab"),
        std::pair(R"((^ *|:)\xC2\xA0)", "has a no-break space")}) {
    boost::smatch found;
    if (!boost::regex_search(text, found, boost::regex(pattern))) continue;
    const int its = line_at(text, static_cast<std::size_t>(found.position() + found.length() - 1));
    return fmt::format("; {} {}, where YAML needs plain spaces",
                       its == line ? "it" : fmt::format("line {}", its), problem);
  }
  return "";
}

Benchmarks from_yaml(const std::string& text, const std::string& name, const std::string& path) {
  try {
    std::vector<YAML::Node> documents = YAML::LoadAll(text);
    std::erase_if(documents, [](const YAML::Node& document) { return document.IsNull(); });
    if (documents.size() > 1) yaml::refuse(documents[1], "a file may hold only one YAML document");
    const YAML::Node root = documents.empty() ? YAML::Node() : documents.front();
    if (root.IsMap() && root["shapes"]) return {.shapes = yaml::shapes_in(root, path)};
    if (const std::string runner = yaml::other_runner(root); !runner.empty()) {
      return {.refusal = fmt::format("{}: line {}: its 'type' is benchmark-driver's runner {}, and "
                                     "only ips and time are supported",
                                     name, root["type"].Mark().line + 1, runner)};
    }
    return {.jobs = yaml::jobs_in(root, path)};
  } catch (const YAML::Exception& error) {
    const int line = std::max(error.mark.line, 0) + 1;
    std::string hint = spacing_hint(text, line);
    if (hint.empty() && dynamic_cast<const YAML::ParserException*>(&error) != nullptr)
      hint = "; Ruby that has ': ' in it, or starts with a bracket or a quote, needs quotes or |";
    refuse(name, line, has(text, "^shapes:") ? "shapes in YAML" : "benchmark-driver's YAML",
           error.msg + hint);
  }
}

Job from_ruby(const std::string& text, const std::string& name, const std::string& path) {
  const std::string code = text.substr(0, text.find("\n__END__"));
  if (const std::size_t zero = code.find('\0'); zero != std::string::npos) {
    refuse(name, line_at(text, zero), "Ruby",
           "it has a NUL byte, as UTF-16 and binary files do; save it as UTF-8");
  }
  if (!has(code, R"(^[ \t]*[^\s#])")) refuse(name, 1, "Ruby", "it has no code");
  const std::filesystem::path file(path);
  // In ruby-bench, a benchmark with files of its own is NAME/benchmark.rb.
  const bool by_folder = file.stem() == "benchmark" && has(code, "run_benchmark");
  // What it loads from beside itself may hand reports over too.
  const bool is_suite = has(
      code,
      R"(benchmark/ips|Benchmark(\.|::)ips|run_benchmark|require_relative|(require|load)[ (]+["']\.)");
  return {.name = by_folder ? file.parent_path().filename() : file.stem(),
          .script = text,
          .file = path,
          .form = is_suite ? Form::suite : Form::program,
          .loop_count = 1};
}

bool is_yaml(const std::string& text, const std::string& name) {
  const std::string ending = boost::to_lower_copy(std::filesystem::path(name).extension().string());
  if (ending == ".rb") return false;
  // Ruby reads no UTF-16, which starts with one of these two marks.
  return ending == ".yml" || ending == ".yaml" || text.starts_with("\xFF\xFE") ||
         text.starts_with("\xFE\xFF") ||
         has(text, R"(\A(\s|#.*)*+(---|\{|["']?\w+["']? *:(\s|\z))|^(benchmark|shapes):(?!:))");
}

}  // namespace

Benchmarks parse_benchmarks(std::string text, const std::string& name, const std::string& path) {
  // Neither reader takes a lone carriage return for the end of a line.
  if (text.find('\n') == std::string::npos) std::ranges::replace(text, '\r', '\n');
  if (is_yaml(text, name)) return from_yaml(text, name, path);
  return {.jobs = {from_ruby(text, name, path)}};
}

}  // namespace supercall
