#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "drivers/process/child.hpp"
#include "drivers/process/janitor.hpp"
#include "drivers/runtime/launch.hpp"
#include "drivers/runtime/log.hpp"
#include "drivers/runtime/protocol.hpp"

namespace supercall {

struct WorkerTimeout : MeasureError {
  using MeasureError::MeasureError;
};

struct WorkerOptions {
  // Before its lines under -v.
  std::string label;
  Log log;
  // How long an answer may take, beyond what its request is expected to need.
  Clock::duration timeout = std::chrono::seconds(10);
  // Whether it gets a TMPDIR that is removed after it.
  bool own_temporary_folder = false;
  // Whether each process ends normally, running its at_exit hooks, instead of by exec.
  bool exits = false;
};

// A series of fresh interpreter processes behind one connection. Sending never waits, so that many
// workers can start at once. Waiting throws MeasureError, with the cause and the end of stderr, if
// the process has died, hangs or talks nonsense; the next load() then starts anew.
class Worker {
 public:
  Worker(Launch launch, WorkerOptions options);
  ~Worker();
  Worker(const Worker&) = delete;
  Worker& operator=(const Worker&) = delete;
  Worker(Worker&&) = delete;
  Worker& operator=(Worker&&) = delete;

  // Optional: lets the process start to make way, so that load() need not wait for that.
  void retire();
  // Gives a fresh process its program.
  void load(std::string_view program);
  // Optional: lets it start to exit, so that the destructor need not wait for that.
  void dismiss();

  // Answers come in the order of their requests.
  void send(std::string_view request);
  std::string receive(Clock::duration expected = {});
  // Sends a request whose answer is of no interest. No wanted answer may be outstanding.
  void tell(std::string_view request);
  // Waits until those are done.
  void catch_up();

  // Each sends and receives.
  std::string evaluate(std::string_view ruby);
  Times time(std::span<const Order> orders, bool gc_on = true, Clock::duration expected = {});

  // What the process said when it was ready. Waits for that.
  const Hello& hello();
  // Our number for the process, if it runs on this machine. It stays the same across exec.
  std::optional<int> pid();
  [[nodiscard]] std::string stderr_tail() const;
  // For the processes to come. The command and the flags must be the same as before.
  void reconfigure(Launch launch, WorkerOptions options);

 private:
  void spawn();
  void restart_with_remote_changes();
  void begin(std::string_view program);
  void take_line(std::string_view line);
  std::string next_answer(Clock::duration expected);
  bool has_made_way();

  Launch launch_;
  WorkerOptions options_;
  std::optional<Temporary> folder_;
  std::deque<std::string> frames_;
  std::unique_ptr<Child> child_;
  std::optional<Hello> hello_;
  std::optional<std::optional<int>> pid_;
  Clock::time_point sent_at_;
  int answers_ = 0;
  // Answers that nobody waits for, after the hello.
  int unwanted_ = 0;
  int outstanding_ = 0;
  bool retired_ = false;
  bool restarting_ = false;
};

}  // namespace supercall
