#include "results/text/secrets.hpp"

#include <algorithm>
#include <cctype>

#include "results/text/text.hpp"

namespace supercall {
namespace {

constexpr auto npos = std::string_view::npos;
constexpr std::string_view kHidden = "...";
constexpr std::string_view kWordEnds = " \t\r\n;";

// A star stands for any ending. There is no RUBY_*, GEM_* or LD_*, since services name their keys
// so too: GEM_HOST_API_KEY.
constexpr std::string_view kTuning = R"(
  RUBYOPT RUBYLIB RUBY_GC_* RUBY_YJIT_* RUBY_ZJIT_* RUBY_THREAD_* RUBY_FIBER_* RUBY_SHARED_FIBER_*
  RUBY_MN_THREADS RUBY_MAX_CPU RUBY_FREE_AT_EXIT RUBY_BOX RUBY_DEBUG RBENV_VERSION
  GEM_HOME GEM_PATH BUNDLE_GEMFILE
  MALLOC_* JE_MALLOC_CONF TCMALLOC_* MIMALLOC_* MMTK_* GLIBC_TUNABLES
  LD_PRELOAD LD_LIBRARY_PATH LD_BIND_NOW DYLD_*)";

bool is_in_name(char byte) {
  return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_' || byte == '.' ||
         byte == '-';
}

struct Assignment {
  std::string_view variable;
  // Where its value starts; npos for no assignment.
  std::size_t value = npos;
};

// The first one from `from` on that does not tune Ruby. Wrappers take them in many places:
// `--env=A=1`, `-eA=1`, `--export=A=1,B=2`, `sh -c "A=1 ruby"`.
Assignment next_secret(std::string_view text, std::size_t from) {
  for (std::size_t equals = text.find('=', from); equals != npos; equals = text.find('=', from)) {
    std::size_t start = equals;
    while (start > from && is_in_name(text[start - 1])) --start;
    const std::string_view name = text.substr(start, equals - start);
    from = equals + 1;
    if (name.empty() || name.starts_with("--") || text.substr(0, start).ends_with('/')) continue;
    if (!tunes_ruby(name)) return {name, from};
    from = text.find_first_of(" \t\r\n;,", from);
  }
  return {};
}

// Follows a shell's quoting from the start of a text.
class Quoting {
 public:
  explicit Quoting(std::string_view text) : text_(text) {}

  // The quote that is open at `place`, or "".
  std::string open_at(std::size_t place) {
    while (at_ < place) step();
    return quote_ == 0 ? "" : std::string(1, quote_);
  }

  std::size_t end_of_word() {
    while (at_ < text_.size() && (quote_ != 0 || kWordEnds.find(text_[at_]) == npos)) step();
    return std::min(at_, text_.size());
  }

 private:
  void step() {
    const char next = text_[at_++];
    if (next == '\\' && quote_ != '\'') {
      ++at_;
    } else if (next == quote_) {
      quote_ = 0;
    } else if (quote_ == 0 && (next == '"' || next == '\'')) {
      quote_ = next;
    }
  }

  std::string_view text_;
  std::size_t at_ = 0;
  char quote_ = 0;
};

}  // namespace

bool tunes_ruby(std::string_view variable) {
  static const std::vector<std::string_view> patterns = words(kTuning);
  return std::ranges::any_of(patterns, [&](std::string_view pattern) {
    return pattern.ends_with('*') ? variable.starts_with(pattern.substr(0, pattern.size() - 1))
                                  : variable == pattern;
  });
}

void Secrets::learn(const std::vector<std::string>& command) {
  for (const std::string& word : command) {
    for (Assignment it = next_secret(word, 0); it.value != npos; it = next_secret(word, it.value))
      variables_.emplace(it.variable);
  }
}

std::string Secrets::hide(std::string_view text) const {
  std::string shown;
  std::size_t done = 0;
  Quoting quoting(text);
  for (Assignment it = next_secret(text, 0); it.value != npos;
       it = next_secret(text, std::max(it.value, done))) {
    if (!variables_.contains(it.variable)) continue;
    shown.append(text.substr(done, it.value - done)).append(kHidden);
    shown += quoting.open_at(it.value);
    done = quoting.end_of_word();
  }
  return shown.append(text.substr(done));
}

std::vector<std::string> Secrets::hide(std::vector<std::string> command) const {
  for (std::string& word : command) {
    Assignment it = next_secret(word, 0);
    while (it.value != npos && !variables_.contains(it.variable)) it = next_secret(word, it.value);
    if (it.value != npos) word.erase(it.value).append(kHidden);
  }
  return command;
}

std::string shown_command(const std::vector<std::string>& command) {
  return shell_join(Secrets(command).hide(command));
}

}  // namespace supercall
