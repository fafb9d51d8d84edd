#include "drivers/process/capture.hpp"

#include <fmt/format.h>

namespace supercall {

Captured capture(const Command& command, Clock::duration timeout, std::string_view input) {
  Captured captured;
  const auto too_much = [&] {
    return captured.output.size() + captured.errors.size() > kMaxCapturedBytes;
  };
  const auto into = [&](std::string& text) {
    return [&](std::string_view line) {
      if (!too_much()) text.append(line).append("\n");
    };
  };
  Child child(command, into(captured.output), into(captured.errors));
  child.write(input);
  child.close_input();
  wait_until([&] { return child.ending() || too_much(); }, Clock::now() + timeout);
  const std::string& name = command.arguments.front();
  if (too_much()) {
    throw MeasureError(fmt::format("'{}' printed more than {} MiB", name, kMaxCapturedBytes >> 20));
  }
  const std::optional<Ending> ending = child.ending();
  if (!ending) {
    throw MeasureError(fmt::format("'{}' did not finish in {:g} s{}", name,
                                   std::chrono::duration<double>(timeout).count(),
                                   child.stderr_tail()));
  }
  captured.ending = *ending;
  captured.story = ending->describe() + child.stderr_tail();
  return captured;
}

}  // namespace supercall
