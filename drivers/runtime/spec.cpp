#include "drivers/runtime/spec.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cstdlib>
#include <filesystem>
#include <optional>
#include <utility>

#include "drivers/process/errors.hpp"
#include "drivers/process/files.hpp"
#include "results/model/input_error.hpp"
#include "results/text/secrets.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

namespace fs = std::filesystem;

// What was typed, for a name or a message.
std::string quoted_back(std::string_view text) { return Secrets({std::string(text)}).hide(text); }

// Calls `visit(character, at, is_quoted)` for what is left of `text` without its quoting, and
// `visit('\0', at, true)` where quotes open.
void scan(std::string_view text, auto visit) {
  char quote = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char next = text[at];
    const bool escapes =
        next == '\\' && quote != '\'' && at + 1 < text.size() &&
        (quote == 0 || std::string_view("\"\\$`").find(text[at + 1]) != std::string::npos);
    if (escapes) {
      ++at;
      visit(text[at], at, true);
    } else if (quote != 0 && next == quote) {
      quote = 0;
    } else if (quote == 0 && (next == '"' || next == '\'')) {
      quote = next;
      visit('\0', at, true);
    } else {
      visit(next, at, quote != 0);
    }
  }
  if (quote != 0)
    throw InputError(fmt::format("a quote ({}) is not closed in: {}", quote, quoted_back(text)));
}

// As "env URL=http://[" does.
bool ends_in_value(std::string_view text) {
  const std::vector<std::string_view> all = words(text);
  return all.size() > 1 && all.front() == "env" && all.back().find('=') != std::string_view::npos;
}

bool is_file(const std::string& path) {
  std::error_code ignored;
  return fs::is_regular_file(path, ignored);
}

// Users leave a path with spaces unquoted: '/my rubies/bin/ruby --yjit'.
void rejoin_program(std::vector<std::string>& command) {
  std::string path;
  for (auto word = command.begin(); word != command.end(); ++word) {
    path += (word == command.begin() ? "" : " ") + *word;
    if (path.find('/') != std::string::npos && is_file(path)) {
      command.front() = path;
      command.erase(command.begin() + 1, word + 1);
      return;
    }
  }
}

std::vector<fs::path> installed(VersionManager manager) {
  const char* root = std::getenv("RBENV_ROOT");
  std::vector<fs::path> folders{"/opt/rubies", expand_home("~/.rubies")};
  if (manager == VersionManager::rbenv) {
    folders = {fs::path(root != nullptr ? root : expand_home("~/.rbenv")) / "versions"};
  }
  std::vector<fs::path> versions;
  for (const fs::path& folder : folders) {
    std::error_code none;
    for (const auto& entry : fs::directory_iterator(folder, none)) versions.push_back(entry.path());
  }
  std::ranges::sort(versions);
  return versions;
}

std::string ruby_of_version(const std::string& version, VersionManager manager) {
  const std::vector<fs::path> versions = installed(manager);
  for (const std::string& name : {version, "ruby-" + version}) {
    const auto found = std::ranges::find(versions, fs::path(name), &fs::path::filename);
    if (found != versions.end()) return *found / "bin/ruby";
  }
  if (manager == VersionManager::rbenv && version == "system") return "/usr/bin/ruby";
  std::vector<std::string> names;
  names.reserve(versions.size());
  for (const fs::path& path : versions) names.push_back(path.filename());
  if (names.empty()) names.emplace_back("none");
  throw MeasureError(fmt::format("{} has no Ruby '{}'; it has {}",
                                 manager == VersionManager::rbenv ? "rbenv" : "chruby", version,
                                 fmt::join(names, ", ")));
}

}  // namespace

std::vector<std::string> shell_split(std::string_view text) {
  std::vector<std::string> all;
  bool in_word = false;
  scan(text, [&](char next, std::size_t /*at*/, bool quoted) {
    if (!quoted && (next == ' ' || next == '\t' || next == '\n' || next == '\r')) {
      in_word = false;
      return;
    }
    if (!std::exchange(in_word, true)) all.emplace_back();
    if (next != '\0') all.back() += next;
  });
  // Only the program's: in `ssh box ~/ruby` the home is another machine's.
  if (!all.empty()) all.front() = expand_home(all.front());
  return all;
}

Spec parse_spec(std::string_view text) {
  text = trim(text);
  const std::size_t separator = text.find("::");
  // In `ssh fe80::1 ruby`, in a variable's value and after a quote, the colons belong to the
  // command.
  const std::string_view before = text.substr(0, separator);
  const bool named = separator != std::string_view::npos && !before.starts_with("ssh ") &&
                     before.find_first_of("'\"") == std::string_view::npos &&
                     !ends_in_value(before);
  Spec spec{std::string(trim(named ? before : text)),
            shell_split(named ? text.substr(separator + 2) : text)};
  if (spec.name.empty() || spec.command.empty() || spec.command.front().empty()) {
    throw InputError(
        fmt::format("'{}' names no Ruby; write COMMAND or NAME::COMMAND", quoted_back(text)));
  }
  spec.name = valid_utf8(named ? spec.name : quoted_back(spec.name));
  // benchmark-driver's older spelling has commas before the flags: 'trunk,--jit'.
  if (std::string& first = spec.command.front(); !is_file(first)) {
    const std::string parts = boost::replace_all_copy(first, ",-", "\n-");
    const std::vector<std::string_view> pieces = split(parts, '\n');
    if (pieces.front().empty())
      throw InputError(fmt::format("'{}' names no Ruby", quoted_back(text)));
    first = pieces.front();
    spec.command.insert(spec.command.begin() + 1, pieces.begin() + 1, pieces.end());
  }
  rejoin_program(spec.command);
  return spec;
}

std::vector<Spec> parse_specs(std::string_view text) {
  std::vector<Spec> specs;
  std::size_t start = 0;
  const auto end_at = [&](std::size_t end) {
    const std::string_view one = trim(text.substr(start, end - start));
    if (!one.empty()) specs.push_back(parse_spec(one));
    start = end + 1;
  };
  scan(text, [&](char next, std::size_t at, bool quoted) {
    if (next == ';' && !quoted) end_at(at);
  });
  end_at(text.size());
  if (specs.empty()) throw InputError(fmt::format("'{}' names no Ruby", quoted_back(text)));
  return specs;
}

std::vector<Spec> parse_version_specs(std::string_view text, VersionManager manager) {
  std::vector<Spec> specs = parse_specs(text);
  for (Spec& spec : specs) spec.command.front() = ruby_of_version(spec.command.front(), manager);
  return specs;
}

std::vector<std::string> managed_rubies() {
  std::vector<std::string> programs;
  for (const VersionManager manager : {VersionManager::rbenv, VersionManager::chruby}) {
    for (const fs::path& version : installed(manager)) programs.push_back(version / "bin/ruby");
  }
  return programs;
}

}  // namespace supercall
