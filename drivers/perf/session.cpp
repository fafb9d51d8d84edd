#include "drivers/perf/session.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "drivers/perf/availability.hpp"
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
      --unanswered_;
    } else {
      lines_.emplace_back(line);
    }
  });
  command("ping");
}

std::vector<std::string> PerfSession::command(const std::string& word) {
  // perf stat acknowledges first and reads its counters afterwards. The ping waits for that.
  child_->write(word + "\nping\n");
  unanswered_ += 2;
  wait_until([&] { return unanswered_ == 0 || child_->ending(); }, Clock::now() + kPerfPatience);
  if (unanswered_ != 0) fail();
  return std::exchange(lines_, {});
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
