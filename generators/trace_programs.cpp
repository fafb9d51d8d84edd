#include "generators/trace_programs.hpp"

#include <fmt/format.h>

#include "generators/chain.hpp"

namespace supercall {
namespace {

// The highest default threshold is MJIT's, at 10,000 calls.
constexpr int kRubyCalls = 12'000;
// Several times what jsc needs to reach its top tier, FTL.
constexpr int kJavaScriptCalls = 200'000;

}  // namespace

std::string ruby_trace_program(const Shape& shape, int depth) {
  // Picking the receiver is no part of the chain, so the loop does it.
  Shape single = shape;
  single.receivers = 1;
  std::string program = fmt::format(
      "{}def enter(receiver); {}; end\nreceiver = {}\ncalls = {}\n{}",
      chain_definitions(shape, depth), chain_call(single, depth, ""), chain_receiver(shape, depth),
      kRubyCalls, countdown("calls", fmt::format("enter({})", receiver_in_turn(shape, "calls"))));
  if (shape.is_ours()) return program;
  // So that require_relative starts from the shape's file.
  return fmt::format(
      "RubyVM::InstructionSequence.compile({}.dup.force_encoding('UTF-8'), __FILE__, {}).eval\n",
      ruby_string(program), ruby_string(shape.file));
}

std::string javascript_trace_program(int depth) {
  std::string text = "class C0 { foo() { return 1; } }\n";
  // jsc names a function by a hash of its source, so the comment tells the levels apart.
  for (int level = 1; level <= depth; ++level) {
    text += fmt::format("class C{0} extends C{1} {{ foo() {{ return super.foo(); /* {0} */ }} }}\n",
                        level, level - 1);
  }
  return text + fmt::format(R"(function enter(receiver) {{ return receiver.foo(); }}
noInline(enter);
const receiver = new C{}();
for (let calls = 0; calls < {}; calls++) enter(receiver);
)",
                            depth, kJavaScriptCalls);
}

std::string javascript_test_choice(std::string_view name) {
  std::string text = "testList='";
  for (const char byte : name) {
    const auto code = static_cast<unsigned char>(byte);
    if (byte == '\'' || byte == '\\') text += '\\';
    text += code < ' ' ? fmt::format("\\x{:02x}", code) : std::string(1, byte);
  }
  return text + '\'';
}

}  // namespace supercall
