#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "drivers/process/janitor.hpp"
#include "drivers/process/log.hpp"
#include "drivers/worker/worker.hpp"

namespace supercall {

// How to reach an interpreter.
struct Connection {
  // Starts it, reading its program from stdin. Asked anew for each start.
  std::function<Command()> command;
  // Whether our environment reaches it.
  bool local = true;
  // Whether it must end by itself when we do, since we cannot kill it.
  bool out_of_reach = false;
  // Unless empty, the first process only restarts with these.
  ChangeStart changes;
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

// Real processes, behind one pair of pipes. Its errors have the end of their stderr.
class PipeWorker : public Worker {
 public:
  PipeWorker(Connection connection, WorkerOptions options);
  ~PipeWorker() override;
  PipeWorker(const PipeWorker&) = delete;
  PipeWorker& operator=(const PipeWorker&) = delete;
  PipeWorker(PipeWorker&&) = delete;
  PipeWorker& operator=(PipeWorker&&) = delete;

  void retire() override;
  void load(std::string_view program) override;
  void dismiss() override;
  void send(Request request) override;
  Reply receive(Clock::duration expected) override;
  const Hello& hello() override;
  [[nodiscard]] Clock::duration busy() const override { return busy_; }
  std::optional<int> pid() override;
  [[nodiscard]] std::string stderr_tail() const override;

  // For the processes to come. The command must be the same as before.
  void reconfigure(Connection connection, WorkerOptions options);

 private:
  void spawn();
  void restart_with_changes();
  void begin(std::string_view program);
  void write(std::string_view text);
  void take_line(std::string_view line);
  std::string next_answer(Clock::duration expected);
  bool has_made_way();

  Connection connection_;
  WorkerOptions options_;
  std::optional<Temporary> folder_;
  // Those that have not been replied to.
  std::deque<Request> requests_;
  std::deque<std::string> frames_;
  std::unique_ptr<Child> child_;
  std::optional<Hello> hello_;
  std::optional<std::optional<int>> pid_;
  Clock::time_point sent_at_;
  Clock::time_point busy_since_;
  Clock::duration busy_{};
  int answers_ = 0;
  int outstanding_ = 0;
  bool retired_ = false;
  bool restarting_ = false;
};

}  // namespace supercall
