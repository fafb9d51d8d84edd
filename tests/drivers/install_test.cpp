#include <fmt/format.h>

#include <filesystem>

#include "drivers/process/files.hpp"
#include "results/text/text.hpp"
#include "tests/support/catch.hpp"
#include "tests/support/cli.hpp"
#include "tests/support/parts.hpp"

namespace supercall::testing {
namespace {

namespace fs = std::filesystem;

std::string build_folder() { return fs::path(SUPERCALL_PROGRAM).parent_path(); }

// "cmake" or "cpack", of the CMake that made this build.
std::string build_tool(const std::string& name) {
  const std::string cache = read_file(build_folder() + "/CMakeCache.txt", 1 << 24);
  const std::string key = "\nCMAKE_COMMAND:INTERNAL=";
  const std::size_t start = cache.find(key) + key.size();
  return fs::path(cache.substr(start, cache.find('\n', start) - start)).replace_filename(name);
}

std::string output_of(const Command& command, std::string_view input = {}) {
  const Result result = run_command(command, input);
  INFO(result.err);
  REQUIRE(result.status == 0);
  return result.out;
}

void check_tree(const std::string& prefix, const std::string& ruby) {
  for (const char* file : {"man/man1/supercall.1", "bash-completion/completions/supercall",
                           "zsh/site-functions/_supercall", "doc/supercall/LICENSE"}) {
    CHECK(fs::file_size(prefix + "/share/" + file) > 500);
  }
  const std::string program = prefix + "/bin/supercall";
  CHECK(output_of({{program, "--version"}}) == cli({"--version"}).out);
  CHECK_THAT(output_of({.arguments = {program, "run", "--depths", "5", "-e", ruby, "--precision",
                                      "50%", "-o", "run.html"},
                        .folder = prefix}),
             Has("zsuper"));
  CHECK(fs::file_size(prefix + "/run.html") > 5000);
  CHECK_THAT(output_of({{"ls", prefix + "/lib/supercall"}}),
             Has("libfmt") && Has("libyaml-cpp") && Has("libbenchmark") && Has("libboost_json"));
}

TEST_CASE("install gives a tree that still runs when it is moved") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  output_of({{build_tool("cmake"), "--install", build_folder(), "--prefix", scratch.path("a")}});
  fs::rename(scratch.path("a"), scratch.path("moved here"));
  check_tree(scratch.path("moved here"), ruby);
  CHECK_THAT(output_of({{"ldd", scratch.path("moved here/bin/supercall")}}),
             Has("moved here/bin/../lib/supercall/libbenchmark"));
}

TEST_CASE("install from the tarball gives the same tree") {
  NEEDS_RUBY(ruby, "4.0");
  const Scratch scratch;
  output_of({.arguments = {build_tool("cpack"), "-B", scratch.folder(), "-D",
                           "CPACK_PACKAGE_FILE_NAME=packed"},
             .folder = build_folder()});
  output_of({.arguments = {"tar", "xf", "packed.tar.gz"}, .folder = scratch.folder()});
  check_tree(scratch.path("packed"), ruby);
}

TEST_CASE("install search paths never load a library from the current folder") {
  const Scratch scratch;
  scratch.write("libstdc++.so.6", "not a library");
  CHECK_THAT(output_of({.arguments = {SUPERCALL_PROGRAM, "--version"}, .folder = scratch.folder()}),
             Has("(commit "));
}

// The first words of the entries under a heading of --help.
std::vector<std::string> entries(const std::string& help, const std::string& heading) {
  const std::size_t start = help.find(heading + ":\n");
  const std::string block = help.substr(start, help.find("\n\n", start) - start);
  std::vector<std::string> names;
  for (const std::string_view line : split(block, '\n')) {
    if (line.find_first_not_of(' ') == 2) names.emplace_back(split(words(line)[0], ',')[0]);
  }
  return names;
}

TEST_CASE("manual page has every command and option that help lists") {
  NEEDS(!find_program("man").empty(), "man");
  const Result page = run_command({.arguments = {"man", "--warnings", "-l", "-"},
                                   .environment = {{"MANWIDTH", "200"}, {"LC_ALL", "C"}}},
                                  cli({"manual", "man"}).out);
  CHECK(page.err.empty());
  const std::vector<std::string> commands = entries(cli({"--help"}).out, "Commands");
  REQUIRE(commands.size() >= 4);
  for (const std::string& command : commands) {
    const std::string help = cli({command, "--help"}).out;
    CHECK_THAT(help, Has("Usage: supercall " + command) && Has("\nExamples:\n  # "));
    CHECK_THAT(page.out, Has("supercall " + command));
    for (const std::string& option : entries(help, "Options")) CHECK_THAT(page.out, Has(option));
  }
  CHECK_THAT(page.out, Has("master::~/master/bin/ruby") && !Has("native-worker"));
}

TEST_CASE("completion in bash offers commands options and values") {
  const std::string script = cli({"manual", "bash"}).out;
  const auto offers = [&](const std::string& line) {
    const std::string out = output_of({{"bash"}}, script + fmt::format(R"sh(
      compopt() {{ echo -n FILES; }}
      COMP_WORDS=(supercall {}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
      _supercall; echo -n "${{COMPREPLY[*]}}")sh",
                                                                       line));
    return std::string(trim(out));
  };
  CHECK(offers("gen") == "generate");
  CHECK(offers("man").empty());
  CHECK(offers("--v") == "--version");
  CHECK(offers("run 50 --prec") == "--precision");
  CHECK(offers("run --format g") == "gbench");
  CHECK(offers("run --gc =") == "on off");
  CHECK(offers("run --gc = of") == "off");
  CHECK(offers("run --shape zsuper,kwa") == "zsuper,kwargs");
  CHECK(offers("run --seed ''").empty());
  CHECK(offers("run -o ''") == "FILES");
  CHECK(offers("report ''") == "FILES");
}

TEST_CASE("completion in zsh finishes what is typed") {
  NEEDS(!find_program("zsh").empty(), "zsh");
  const Scratch scratch;
  scratch.write("functions/_supercall", cli({"manual", "zsh"}).out);
  scratch.write("saved-run.json", "");
  scratch.write(".zshrc", R"(fpath=($PWD/functions $fpath); autoload compinit; compinit -u -D
                             supercall() { print -r -- "$*" >> typed }; PS1=ready)");
  // Completion needs a terminal, so an interactive zsh is typed at through one.
  output_of({.arguments = {"zsh", "-f"},
             .environment = {{"ZDOTDIR", scratch.folder()}, {"TERM", "xterm"}},
             .folder = scratch.folder()},
            R"(zmodload zsh/zpty; zpty shell zsh -d -i; zpty -r shell seen '*ready*'
               zpty -w shell $'supercall gen\t--shape kwa\t--as ruby-b\t;' \
                 $'supercall run --prec\t1% --shape zsuper,kwa\t --format gb\t;' \
                 $'supercall rep\tsav\t; exit'
               zpty -r shell >/dev/null; true)");
  CHECK(scratch.read("typed") ==
        "generate --shape kwargs --as ruby-bench\nrun --precision=1% --shape zsuper,kwargs "
        "--format gbench\n"
        "report saved-run.json\n");
}

}  // namespace
}  // namespace supercall::testing
