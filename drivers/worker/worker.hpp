#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "drivers/worker/requests.hpp"

namespace supercall {

struct WorkerTimeout : MeasureError {
  using MeasureError::MeasureError;
};

// A series of fresh processes, one at a time, that run loops. Sending never waits, so that many
// workers can be busy at once. Waiting throws MeasureError, with the cause, if the process has
// died, hangs or talks nonsense; the next load() then starts anew.
class Worker {
 public:
  Worker() = default;
  virtual ~Worker() = default;
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  Worker(Worker&&) = delete;
  Worker& operator=(Worker&&) = delete;

  // Optional: lets the process start to make way, so that load() need not wait for that.
  virtual void retire() {}
  // Gives a fresh process its program.
  virtual void load(std::string_view program) = 0;
  // Optional: lets it start to exit, so that the destructor need not wait for that.
  virtual void dismiss() {}

  // Replies come in the order of their requests. `expected` is added to the time limit.
  virtual void send(Request request) = 0;
  virtual Reply receive(Clock::duration expected) = 0;

  template <class Kind>
  Kind::Reply ask(Kind request, Clock::duration expected = {}) {
    send(std::move(request));
    return std::get<typename Kind::Reply>(receive(expected));
  }

  // What the process said when it was ready. Waits for that.
  virtual const Hello& hello() = 0;
  // How long the process has taken so far to start and to reply.
  [[nodiscard]] virtual Clock::duration busy() const = 0;
  // Our number for the process, if it runs on this machine. It stays the same across exec.
  virtual std::optional<int> pid() { return std::nullopt; }
  // To put after an error message.
  [[nodiscard]] virtual std::string stderr_tail() const { return ""; }
};

}  // namespace supercall
