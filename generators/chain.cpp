#include "generators/chain.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>

#include "generators/embedded.hpp"

namespace supercall {
namespace {

std::string expand(std::string_view fragment, int depth, int level = 0) {
  std::string text(fragment);
  boost::replace_all(text, "%{n}", std::to_string(depth));
  boost::replace_all(text, "%{i}", std::to_string(level));
  boost::replace_all(text, "%{below}", std::to_string(level - 1));
  return text;
}

}  // namespace

std::string chain_definitions(const Shape& shape, int depth) {
  std::string text = expand(shape.bottom, depth) + '\n';
  for (int level = 1; level <= depth; ++level) text += expand(shape.level, depth, level) + '\n';
  if (!shape.scope.empty()) text += expand(shape.scope, depth) + '\n';
  return text;
}

std::string chain_receiver(const Shape& shape, int depth) { return expand(shape.receiver, depth); }

std::string chain_check(const Shape& shape, int depth) {
  return shape.check.empty() ? "true" : expand(shape.check, depth);
}

std::string receiver_in_turn(const Shape& shape, std::string_view counter) {
  if (shape.receivers == 1) return "receiver";
  return fmt::format("receiver[{} % {}]", counter, shape.receivers);
}

std::string chain_call(const Shape& shape, int depth, std::string_view counter) {
  return receiver_in_turn(shape, counter) + '.' + expand(shape.call, depth);
}

std::string countdown(std::string_view counter, std::string_view body) {
  return fmt::format("  while {0} > 0\n    {0} -= 1\n{1}  end\n", counter,
                     body.empty() ? "" : fmt::format("    {}\n", body));
}

std::string empty_loop(const Shape& shape) {
  return countdown("turns", shape.receivers == 1 ? "" : receiver_in_turn(shape, "turns"));
}

std::string loop_method(const Shape& shape, int depth, std::string_view name) {
  return fmt::format("def {}(receiver, calls, turns)\n{}{}end\n", name,
                     countdown("calls", chain_call(shape, depth, "calls")), empty_loop(shape));
}

std::string_view ruby_module(std::string_view name) {
  const std::string_view file = embedded_ruby(name);
  // A magic comment belongs at the top of a file.
  return file.substr(file.find("\n\n") + 2);
}

std::string ruby_string(std::string_view text) {
  std::string literal = "\"";
  for (const char byte : text) {
    const bool plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\' && byte != '#';
    literal +=
        plain ? std::string(1, byte) : fmt::format("\\x{:02x}", static_cast<unsigned char>(byte));
  }
  return literal + '"';
}

}  // namespace supercall
