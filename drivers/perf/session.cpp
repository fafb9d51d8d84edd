#include "drivers/perf/session.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "drivers/perf/availability.hpp"
#include "results/profile/perf_stat.hpp"
#include "results/text/text.hpp"

namespace supercall {

PerfSession::PerfSession(std::vector<std::string> arguments, const std::vector<int>& pids,
                         const Log& log)
    : name_("perf " + arguments.front()) {
  arguments.insert(arguments.end(), {"--delay=-1", "--control=fd:0,2",
                                     fmt::format("--pid={}", fmt::join(pids, ","))});
  const Command perf = perf_command(arguments);
  if (log.detail) log.detail("perf", "$ " + shell_join(perf.arguments));
  // Acknowledgements share stderr with the counts, so that the two come in order.
  child_ = std::make_unique<Child>(perf, LineHandler{}, [this](std::string_view line) {
    // An acknowledgement is "ack\n\0".
    if (line.starts_with('\0')) line.remove_prefix(1);
    if (line == "ack") {
      answer_ = std::exchange(lines_, {});
    } else {
      lines_.emplace_back(line);
    }
  });
  command("ping");
}

std::vector<std::string> PerfSession::command(const std::string& word) {
  child_->write(word + '\n');
  answer_.reset();
  await([&] { return answer_.has_value(); });
  return std::exchange(answer_, {}).value_or(std::vector<std::string>{});
}

std::vector<std::string> PerfSession::disable() {
  std::vector<std::string> lines = command("disable");
  if (name_ != "perf stat") return lines;
  // perf answers between intervals, so one that has begun is whole by the next acknowledgement.
  await([&] {
    return std::ranges::any_of(
        lines_, [](const std::string& line) { return parse_reading(line, true).has_value(); });
  });
  std::ranges::move(command("ping"), std::back_inserter(lines));
  return lines;
}

void PerfSession::await(const std::function<bool()>& done) {
  wait_until([&] { return done() || child_->ending(); }, Clock::now() + kPerfPatience);
  if (!done()) fail();
}

void PerfSession::finish() {
  child_->write("stop\n");
  wait_until([&] { return child_->ending().has_value(); }, Clock::now() + kPerfPatience);
  if (const std::optional<Ending> ending = child_->ending(); !ending || !ending->ok()) fail();
}

void PerfSession::fail() const {
  constexpr std::size_t kLinesShown = 8;
  const std::optional<Ending> ending = child_->ending();
  std::string cause =
      ending ? ending->describe() : "did not answer on its control descriptor (it needs perf 5.12)";
  for (std::size_t at = 0; at < std::min(kLinesShown, lines_.size()); ++at) {
    if (!trim(lines_[at]).empty()) cause += "\n    " + printable(trim(lines_[at]));
  }
  throw MeasureError(fmt::format("'{}' {}", name_, cause));
}

}  // namespace supercall
