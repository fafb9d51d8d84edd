#include "drivers/runtime/protocol.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/algorithm/hex.hpp>
#include <iterator>
#include <utility>

#include "drivers/process/errors.hpp"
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

Timing read_timing(Words& answer, const Order& order) {
  Timing timing;
  if (answer.skip("raised")) {
    timing.raised = raised(answer.text());
    return timing;
  }
  timing.objects = answer.number();
  timing.collections = answer.number();
  std::int64_t mark = answer.number();
  const auto lap = [&] {
    const std::int64_t before = std::exchange(mark, answer.number());
    if (mark < before) throw MeasureError("has a clock that runs backwards");
    return mark - before;
  };
  for (std::int64_t repeat = 0; repeat < std::min(order.repeats, kRepeatsReported); ++repeat) {
    timing.empty_ns.push_back(lap());
    timing.call_ns.push_back(lap());
  }
  return timing;
}

}  // namespace

std::string time_request(std::span<const Order> orders, bool gc_on) {
  std::string request = gc_on ? "time gc" : "time nogc";
  for (const Order& order : orders) {
    fmt::format_to(std::back_inserter(request), " {} {} {} {} {}", order.depth, order.repeats,
                   order.lead, order.turns, order.calls);
  }
  return request + '\n';
}

std::string eval_request(std::string_view ruby) {
  return "eval " + boost::algorithm::hex(std::string(ruby)) + '\n';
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
               Place{std::string(hello.next()), std::string(hello.next())}};
}

Times parse_times(std::string_view answer, std::span<const Order> orders) {
  Words message(answer, "times");
  Times times{.compilation = message.number()};
  for (const Order& order : orders) {
    message.expect(message.skip(";"));
    times.timings.push_back(read_timing(message, order));
  }
  message.expect(message.done());
  return times;
}

std::string parse_value(std::string_view answer) {
  rethrow_raised(answer);
  return Words(answer, "value").text();
}

std::string frame(int number, std::string_view answer) {
  return fmt::format("\n{}{} {}{}\n", kMark, number, answer, kEnd);
}

std::vector<Order> parse_orders(std::string_view request) {
  Words message(request, "time");
  message.next();
  std::vector<Order> orders;
  while (!message.done()) {
    orders.push_back({message.number<int>(), message.number(), message.number(), message.number(),
                      message.number()});
  }
  return orders;
}

}  // namespace supercall
