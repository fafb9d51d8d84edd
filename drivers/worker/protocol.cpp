#include "drivers/worker/protocol.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <iterator>

#include "drivers/process/errors.hpp"
#include "drivers/worker/ruby_requests.hpp"
#include "generators/workload.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

constexpr std::string_view kMark = "@supercall ";
constexpr std::string_view kEnd = " .";

[[noreturn]] void garbled(std::string_view text) {
  throw MeasureError(fmt::format("gave a garbled answer: {}", printable(text.substr(0, 80))));
}

// The words of one message, taken in turn.
class Words {
 public:
  Words(std::string_view message, std::string_view verb)
      : message_(message), words_(words(message)) {
    if (next() != verb) garbled(message_);
  }

  [[nodiscard]] bool done() const { return at_ == words_.size(); }
  [[nodiscard]] bool next_starts_with(char letter) const {
    return !done() && words_[at_].starts_with(letter);
  }
  void expect(bool holds) const {
    if (!holds) garbled(message_);
  }
  bool skip(std::string_view word) {
    const bool found = !done() && words_[at_] == word;
    if (found) ++at_;
    return found;
  }

  std::string_view next() {
    expect(!done());
    return words_[at_++];
  }

  template <class Number = std::int64_t>
  Number number() {
    const std::optional<Number> value = parse_number<Number>(next());
    if (!value || *value < 0) garbled(message_);
    return *value;
  }

  std::string text() {
    try {
      return done() ? "" : boost::algorithm::unhex(std::string(next()));
    } catch (const boost::algorithm::hex_decode_error&) {
      garbled(message_);
    }
  }

 private:
  std::string_view message_;
  std::vector<std::string_view> words_;
  std::size_t at_ = 0;
};

// An exception's further lines are indented under its first.
std::string raised(std::string_view exception) {
  std::string text;
  for (const std::string_view line : split(trim(exception), '\n')) {
    text += (text.empty() ? "raised " : "\n    ") + printable(line);
  }
  return text;
}

void rethrow_raised(std::string_view answer) {
  if (answer.starts_with("raised")) throw MeasureError(raised(Words(answer, "raised").text()));
}

std::string_view gc_word(bool gc_off) { return gc_off ? "nogc" : "gc"; }

Timing read_timing(Words& answer) {
  answer.expect(answer.skip(";"));
  if (answer.skip("raised")) return {.fault = raised(answer.text())};
  if (answer.skip("left")) {
    return {.fault = fmt::format("left the loop by `{}`, so its calls cannot be counted",
                                 printable(answer.next()))};
  }
  const auto lap = [&] {
    if (answer.next_starts_with('-')) throw MeasureError("has a clock that runs backwards");
    return answer.number();
  };
  // Braces evaluate in order.
  Timing timing{"",
                answer.number(),
                lap(),
                lap(),
                lap(),
                lap(),
                std::max<std::int64_t>(1, lap()),
                answer.number(),
                answer.number()};
  if (!answer.skip("-")) timing.gc_ns = answer.number();
  return timing;
}

std::string line_for(const Time& request) {
  std::string line = fmt::format("time {}", gc_word(request.gc_off));
  for (const Order& order : request.orders) {
    fmt::format_to(std::back_inserter(line), " {} {} {} {} {}", order.depth, order.repeats,
                   order.lead, order.turns, order.calls);
  }
  return line;
}

Timings reply_in(const Time& request, std::string_view answer) {
  Words message(answer, "times");
  Timings reply{message.number(), message.number()};
  for (const Order& order : request.orders) {
    const Timing& timing = reply.timings.emplace_back(read_timing(message));
    message.expect(!timing.fault.empty() || timing.calls == order.calls);
  }
  message.expect(message.done());
  return reply;
}

std::string line_for(const Watch& request) {
  return fmt::format("watch {} {} {} {} {}", gc_word(request.gc_off), request.depth, request.calls,
                     request.length.count(), request.window.count());
}

Watched reply_in(const Watch& /*request*/, std::string_view answer) {
  Words message(answer, "watched");
  Watched reply{message.number(), message.number()};
  while (!message.next_starts_with(';')) reply.object_sizes.push_back(message.number<int>());
  while (reply.windows.empty() || !message.done()) {
    const Timing& window = reply.windows.emplace_back(read_timing(message));
    message.expect(window.fault.empty() ? window.calls > 0 : message.done());
  }
  return reply;
}

std::string line_for(const Check& request) {
  std::string line = "check";
  for (const auto& [depth, frames] : request.frames)
    line += fmt::format(" {} {}", depth, frames.value_or(-1));
  return line;
}

Checked reply_in(const Check& request, std::string_view answer) {
  rethrow_raised(answer);
  Words message(answer, "checked");
  Checked reply{std::string(message.next())};
  while (!message.done()) {
    const int depth = message.number<int>();
    message.expect(request.frames.contains(depth));
    if (message.skip("wrong")) {
      reply.faults[depth] = "the chain returned a wrong answer";
    } else if (const std::optional<int>& frames = request.frames.at(depth)) {
      reply.faults[depth] = fmt::format("the chain should pass through {} methods, not {}", *frames,
                                        message.number());
    } else {
      reply.frames[depth] = message.number<int>();
    }
  }
  return reply;
}

std::string line_for(const auto& request) {
  return "eval " + boost::algorithm::hex(ruby_for(request));
}

template <class Kind>
Kind::Reply reply_in(const Kind& /*request*/, std::string_view answer) {
  rethrow_raised(answer);
  typename Kind::Reply reply{};
  read_value(Words(answer, "value").text(), reply);
  return reply;
}

}  // namespace

std::string encode(const Request& request) {
  return std::visit([](const auto& it) { return line_for(it); }, request) + '\n';
}

Reply decode(const Request& request, std::string_view answer) {
  return std::visit([&](const auto& it) { return Reply(reply_in(it, answer)); }, request);
}

std::optional<std::string_view> frame_of(std::string_view line) {
  if (!line.starts_with(kMark)) return std::nullopt;
  return trim(line.substr(kMark.size()));
}

std::string unframe(std::string_view frame, int number) {
  const std::string start = fmt::format("{} ", number);
  if (frame.size() < start.size() + kEnd.size() || !frame.starts_with(start) ||
      !frame.ends_with(kEnd)) {
    garbled(frame);
  }
  return std::string(frame.substr(start.size(), frame.size() - start.size() - kEnd.size()));
}

Hello parse_hello(std::string_view answer) {
  rethrow_raised(answer);
  Words hello(answer, "hello");
  // Braces evaluate in order.
  return Hello{hello.number<int>(), std::string(hello.next()), hello.next() == "exec",
               hello.next() == gc_word(true),
               Place{std::string(hello.next()), std::string(hello.next())}};
}

std::string frame(int number, std::string_view answer) {
  return fmt::format("\n{}{} {}{}\n", kMark, number, answer, kEnd);
}

std::string hello_answer(const Hello& hello) {
  return fmt::format("hello {} {} {} {} {} {}", hello.pid, hello.jit,
                     hello.can_exec ? "exec" : "respawn", gc_word(hello.gc_off),
                     hello.place.boot_id, hello.place.pid_namespace);
}

std::string answer_to(std::string_view request, const Hello& hello,
                      const std::function<Timing(const Order&)>& run) {
  if (request.starts_with("check")) return "checked " + hello.jit;
  Words message(request, "time");
  message.next();
  std::string answer = "times 0 0";
  while (!message.done()) {
    const int depth = message.skip("-1") ? kInterpretedLoop : message.number<int>();
    const Timing it =
        run({depth, message.number(), message.number(), message.number(), message.number()});
    answer += fmt::format(" ; {} {} {} {} {} {} {} {} -", it.calls, it.empty_ns, it.call_ns,
                          it.lost_ns, it.idle_ns, it.pace_ns, it.objects, it.collections);
  }
  return answer;
}

}  // namespace supercall
