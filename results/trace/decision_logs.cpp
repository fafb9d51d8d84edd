#include "results/trace/decision_logs.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/erase.hpp>
#include <cctype>
#include <set>
#include <utility>

#include "results/text/text.hpp"

namespace supercall {
namespace {

using Text = std::string_view;
constexpr std::size_t kNowhere = Text::npos;
constexpr Text kDigits = "0123456789";

// What is before and after the first `mark`; all and nothing if there is none.
std::pair<Text, Text> cut(Text text, Text mark) {
  const std::size_t at = text.find(mark);
  if (at == kNowhere) return {text, {}};
  return {text.substr(0, at), text.substr(at + mark.size())};
}

void each_line(Text log, auto visit) {
  while (!log.empty()) {
    const auto [line, rest] = cut(log, "\n");
    visit(line.substr(0, line.find_last_not_of("\r ") + 1));
    log = rest;
  }
}

bool is_word_byte(char byte) {
  return std::isalnum(static_cast<unsigned char>(byte)) != 0 || byte == '_';
}

std::string without_addresses(Text text) {
  std::string kept;
  for (std::size_t at = text.find("0x"); at != kNowhere; at = text.find("0x")) {
    const bool in_a_name = at > 0 && is_word_byte(text[at - 1]);
    kept += text.substr(0, in_a_name ? at + 2 : at);
    if (kept.ends_with('@')) kept.pop_back();
    text.remove_prefix(at + 2);
    if (!in_a_name) {
      text.remove_prefix(std::min(text.size(), text.find_first_not_of("0123456789abcdef")));
    }
  }
  return kept += text;
}

// Counts decisions by the method that they were made in.
class Tally {
 public:
  Tally(Text tier, Text only_file) : tier_(tier), only_file_(only_file) {}

  // "foo@/lib/a.rb:3" as "foo@a.rb:3". A name can end in '@', as "-@" does.
  static std::string short_location(Text location) {
    const std::size_t at = location.find('@');
    const std::size_t slash = location.rfind('/');
    if (at == kNowhere || slash == kNowhere || slash < at) return std::string(location);
    const std::size_t path = location.find_first_not_of('@', at);
    return fmt::format("{}{}", location.substr(0, path), location.substr(slash + 1));
  }

  void enter(Text location) {
    method_ = short_location(location);
    // A name such as "<main>" or "<class:C1>" is no method's.
    const bool wanted =
        only_file_.empty() ||
        (!method_.starts_with('<') && method_.find(fmt::format("@{}:", only_file_)) != kNowhere);
    if (!wanted) method_.clear();
  }

  void leave() { method_.clear(); }

  void add(Text category, Text what = {}) {
    if (method_.empty()) return;
    ++decisions_[{std::string(category), std::string(tier_),
                  what.empty() ? method_ : fmt::format("{}: {}", method_, what)}];
  }

  Decisions take() { return std::move(decisions_); }

 private:
  Text tier_;
  Text only_file_;
  std::string method_;
  Decisions decisions_;
};

// "v12", or "v12:Fixnum" where it is defined.
bool is_hir_value(Text word) {
  const Text name = cut(word, ":").first;
  return name.size() > 1 && name.front() == 'v' && name.find_first_not_of(kDigits, 1) == kNowhere;
}

// An HIR instruction without its values, and without the remains of its addresses.
std::string plain_hir(Text instruction) {
  std::string text = without_addresses(instruction);
  for (const Text remains : {"@VALUE()", "[VALUE()]", "VALUE()", ", cme:", " ()"}) {
    boost::erase_all(text, remains);
  }
  std::string plain;
  for (const Text word : words(text)) {
    const Text bare = word.substr(0, word.find_last_not_of(',') + 1);
    if (bare.empty() || bare == "block=" || is_hir_value(bare)) continue;
    plain.append(plain.empty() ? "" : " ").append(word);
  }
  if (plain.ends_with(',')) plain.pop_back();
  return plain;
}

// The category of an instruction that is a decision in itself, or nothing.
Text hir_category(Text opcode) {
  if (opcode.starts_with("Guard")) return "Guard";
  if (opcode == "PatchPoint" || opcode == "SideExit") return opcode;
  if (opcode.ends_with("Direct") || opcode.starts_with("CCall")) return "DirectSend";
  if (opcode.starts_with("Send") || opcode.starts_with("InvokeSuper") || opcode == "InvokeBlock") {
    return "Fallback";
  }
  return {};
}

// "[Name]" at the start of `line`, which loses it.
Text take_tag(Text& line) {
  if (!line.starts_with('[')) return {};
  const Text tag = cut(line.substr(1), "]").first;
  if (tag.size() + 1 == line.size()) return {};
  line.remove_prefix(tag.size() + 2);
  return tag;
}

// What follows the time, if `line` has "1767225600.123456: ". Ruby's own output may come before it.
Text after_timestamp(Text line) {
  constexpr std::size_t kDecimals = 6;
  for (std::size_t at = line.find(": "); at != kNowhere; at = line.find(": ", at + 1)) {
    const std::size_t point = line.substr(0, at).find_last_not_of(kDigits);
    if (point != kNowhere && line[point] == '.' && at - point == kDecimals + 1) {
      return line.substr(at + 2);
    }
  }
  return {};
}

}  // namespace

Decisions jsc_decisions(Text log) {
  Decisions decisions;
  each_line(log, [&](Text line) {
    line = trim(line);
    const Text category = take_tag(line);
    const Text tier = take_tag(line);
    if (category.empty() || tier.empty()) return;
    ++decisions[{std::string(category), std::string(tier), without_addresses(trim(line))}];
  });
  return decisions;
}

Decisions zjit_decisions(Text log, Text only_file) {
  Tally tally("zjit", only_file);
  bool after_heading = false;
  // An inlined send leaves only a counter. The patch point before it names the method.
  std::string callee;
  each_line(log, [&](Text line) {
    if (std::exchange(after_heading, line.ends_with("Optimized HIR:")) && line.starts_with("fn ")) {
      tally.enter(line.substr(3, line.size() - 4));
      tally.add("Compiled");
      callee.clear();
      return;
    }
    if (!line.starts_with("  ")) {
      if (!line.starts_with("bb")) tally.leave();
      return;
    }
    line = trim(line);
    if (is_hir_value(cut(line, " ").first)) line = cut(line, " = ").second;
    const auto [opcode, operands] = cut(line, " ");
    if (const auto [send, reason] = cut(line, " # SendFallbackReason: "); !reason.empty()) {
      tally.add("Fallback", fmt::format("{}: {}", plain_hir(send), without_addresses(reason)));
    } else if (opcode == "IncrCounter" && operands.starts_with("inline_")) {
      tally.add("InlinedSend", callee);
    } else if (const Text category = hir_category(opcode); !category.empty()) {
      const std::string text = plain_hir(category == opcode ? operands : line);
      tally.add(category, text);
      if (const Text method = cut(text, "MethodRedefined(").second; !method.empty()) {
        const auto [owner, name] = cut(method.substr(0, method.size() - 1), ", ");
        callee = fmt::format("{}#{}", owner, name);
      }
    }
  });
  return tally.take();
}

Decisions yjit_decisions(Text log, Text only_file) {
  Tally tally("yjit", only_file);
  // A path has several entries where it is resumed or crosses a page, and the layout is random.
  std::set<Text> paths_in_block;
  each_line(log, [&](Text line) {
    if (const Text path = cut(line, " [JIT] ").second; !path.empty()) {
      if (paths_in_block.insert(path).second) tally.add("CodePath", path);
      return;
    }
    const auto [location, index] = cut(after_timestamp(line), " (index: ");
    if (!index.ends_with(')')) return;
    paths_in_block.clear();
    tally.enter(location);
    tally.add("Block", fmt::format("index: {}", index.substr(0, index.size() - 1)));
  });
  return tally.take();
}

Decisions mjit_decisions(Text log, Text only_file) {
  constexpr auto kEvents = std::to_array<std::pair<Text, Text>>({{"JIT success", "Compiled"},
                                                                 {"JIT failure", "NotCompiled"},
                                                                 {"JIT recompile", "Recompiled"},
                                                                 {"JIT inline", "Inlined"}});
  Tally tally("mjit", only_file);
  each_line(log, [&](Text line) {
    for (const auto& [event, category] : kEvents) {
      const Text subject = cut(cut(cut(line, event).second, ": ").second, " -> ").first;
      if (subject.find('@') == kNowhere) continue;
      const auto [first, caller] = cut(subject, " => ");
      tally.enter(caller.empty() ? first : caller);
      tally.add(category, caller.empty() ? "" : Tally::short_location(first));
    }
  });
  return tally.take();
}

}  // namespace supercall
