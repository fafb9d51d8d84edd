#include "drivers/process/event_loop.hpp"

#include <algorithm>
#include <boost/asio/io_context.hpp>
#include <boost/asio/signal_set.hpp>
#include <csignal>
#include <utility>

#include "drivers/process/janitor.hpp"

namespace supercall {
namespace {

using namespace std::chrono_literals;

struct Loop {
  // The janitor forks, so it comes before any descriptor or handler of ours.
  Loop() : signals((start_janitor(), context), SIGINT, SIGTERM) {
    // Under nohup it stays ignored.
    if (std::signal(SIGHUP, SIG_IGN) != SIG_IGN) signals.add(SIGHUP);
    await_signal();
  }

  void await_signal() {
    signals.async_wait([this](const boost::system::error_code& error, int number) {
      if (error) return;
      pending_signal = number;
      await_signal();
    });
  }

  // Ends early for a pending signal.
  bool run_until(const std::function<bool()>& done, Clock::time_point deadline) {
    while (pending_signal == 0 && !done()) {
      const Clock::time_point now = Clock::now();
      if (now >= deadline) {
        // If this process was stopped meanwhile, the answer may be there unread.
        for (int turn = 0; turn < 100 && !done(); ++turn) context.poll_one();
        return done();
      }
      if (now >= next_tick) {
        if (tick) tick();
        next_tick = now + 200ms;
      }
      context.run_one_until(std::min(deadline, next_tick));
    }
    return pending_signal == 0;
  }

  boost::asio::io_context context{1};
  boost::asio::signal_set signals;
  int pending_signal = 0;
  std::function<void()> tick;
  Clock::time_point next_tick;
};

Loop& loop() {
  static Loop instance;
  return instance;
}

}  // namespace

boost::asio::io_context& event_loop() { return loop().context; }

bool wait_until(const std::function<bool()>& done, Clock::time_point deadline) {
  const bool in_time = loop().run_until(done, deadline);
  if (const int signal = std::exchange(loop().pending_signal, 0)) throw Interrupted(signal);
  return in_time;
}

void linger_until(const std::function<bool()>& done, Clock::time_point deadline) noexcept {
  loop().run_until(done, deadline);
}

void insist_until(const std::function<bool()>& done, Clock::time_point deadline) noexcept {
  const int signal = std::exchange(loop().pending_signal, 0);
  linger_until(done, deadline);
  if (signal != 0) loop().pending_signal = signal;
}

void while_waiting(std::function<void()> tick) { loop().tick = std::move(tick); }

}  // namespace supercall
