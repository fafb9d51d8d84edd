#include "drivers/worker/pipe_worker.hpp"

#include <fmt/format.h>

#include <utility>

#include "drivers/worker/protocol.hpp"
#include "generators/workload.hpp"
#include "results/text/secrets.hpp"

namespace supercall {
namespace {

using namespace std::chrono_literals;

// More than were ever asked for at once.
constexpr std::size_t kMaxUnreadFrames = 256;
constexpr std::size_t kMaxUnreadBytes = std::size_t{8} << 20;
// Half an answer is best explained by the death that follows it.
constexpr auto kDeathPatience = 200ms;

}  // namespace

PipeWorker::PipeWorker(Connection connection, WorkerOptions options)
    : connection_(std::move(connection)), options_(std::move(options)) {}

PipeWorker::~PipeWorker() {
  // One that is still at work is killed.
  if (!child_ || outstanding_ > 0) return;
  dismiss();
  linger_until([&] { return child_->ending().has_value(); }, sent_at_ + kCleanupPatience);
}

void PipeWorker::reconfigure(Connection connection, WorkerOptions options) {
  connection_ = std::move(connection);
  options_ = std::move(options);
}

void PipeWorker::dismiss() {
  if (!child_) return;
  child_->close_input();
  sent_at_ = Clock::now();
}

void PipeWorker::retire() {
  if (!child_ || std::exchange(retired_, true)) return;
  if (outstanding_ > 0 || !hello_) {
    child_.reset();
    return;
  }
  restarting_ = hello_->can_exec && !options_.exits;
  if (restarting_) {
    write(kRestartRequest);
  } else {
    dismiss();
  }
}

// Ruby buffers its input, so a program must not be sent before the old process has stopped reading.
bool PipeWorker::has_made_way() {
  retire();
  if (!child_) return false;
  if (restarting_) {
    if (next_answer({}) != kRestarting) throw MeasureError("did not restart when asked to");
    return true;
  }
  wait_until([&] { return child_->ending().has_value(); }, sent_at_ + kCleanupPatience);
  return false;
}

void PipeWorker::load(std::string_view program) {
  if (!has_made_way()) {
    spawn();
    if (!connection_.changes.environment.empty()) restart_with_changes();
  }
  begin(program);
}

void PipeWorker::spawn() {
  child_.reset();
  pid_.reset();
  Command command = connection_.command();
  if (options_.own_temporary_folder && connection_.local) {
    if (!folder_) folder_.emplace(Temporary::folder());
    command.environment["TMPDIR"] = folder_->path();
  }
  LineHandler show;
  if (options_.log.detail) {
    show = [this](std::string_view line) { options_.log.detail(options_.label, line); };
    show("$ " + shown_command(command.arguments));
  }
  child_ =
      std::make_unique<Child>(command, [this](std::string_view line) { take_line(line); }, show);
}

void PipeWorker::restart_with_changes() {
  begin(idle_program());
  ask(connection_.changes);
  if (!has_made_way()) {
    throw MeasureError("has RUBYOPT or RUBY_YJIT_ENABLE set to switch a JIT on; unset it there");
  }
}

void PipeWorker::begin(std::string_view program) {
  hello_.reset();
  frames_.clear();
  requests_.clear();
  answers_ = outstanding_ = 0;
  busy_ = {};
  retired_ = restarting_ = false;
  write(program);
  if (connection_.out_of_reach) send(WatchDriver{});
}

void PipeWorker::send(Request request) {
  write(encode(request));
  requests_.push_back(std::move(request));
}

void PipeWorker::write(std::string_view text) {
  if (!child_) throw MeasureError("is no longer running");
  child_->write(text);
  sent_at_ = Clock::now();
  if (outstanding_++ <= std::ssize(frames_)) busy_since_ = sent_at_;
}

void PipeWorker::take_line(std::string_view line) {
  if (const std::optional<std::string_view> frame = frame_of(line)) {
    const Clock::time_point now = Clock::now();
    busy_ += now - std::exchange(busy_since_, now);
    // What is dropped here shows as a gap in the answers' numbers.
    if (frames_.size() < kMaxUnreadFrames && frames_.size() * line.size() < kMaxUnreadBytes) {
      frames_.emplace_back(*frame);
    }
  } else if (options_.log.detail && !line.empty()) {
    options_.log.detail(options_.label, line);
  }
}

std::string PipeWorker::next_answer(Clock::duration expected) {
  if (!child_) throw MeasureError("is no longer running");
  const auto ended = [&] { return child_->ending().has_value(); };
  const Clock::duration patience = options_.timeout + expected;
  const bool in_time = wait_until([&] { return !frames_.empty() || ended(); }, sent_at_ + patience);
  std::string cause = fmt::format("gave no answer in {:.0f} s (see --timeout)",
                                  std::chrono::duration<double>(patience).count());
  if (!frames_.empty()) {
    try {
      std::string answer = unframe(frames_.front(), ++answers_);
      frames_.pop_front();
      --outstanding_;
      sent_at_ = Clock::now();
      return answer;
    } catch (const MeasureError& error) {
      cause = error.what();
      wait_until(ended, Clock::now() + kDeathPatience);
    }
  }
  if (const std::optional<Ending> ending = child_->ending()) {
    cause = ending->describe() + (frames_.empty() ? "" : " in the middle of an answer");
  }
  cause += (answers_ == 0 ? " before it was ready" : "") + child_->stderr_tail();
  child_.reset();
  if (!in_time) throw WorkerTimeout(cause);
  throw MeasureError(cause);
}

const Hello& PipeWorker::hello() {
  if (!hello_) hello_ = parse_hello(next_answer({}));
  return *hello_;
}

Reply PipeWorker::receive(Clock::duration expected) {
  hello();
  const std::string answer = next_answer(expected);
  const Request request = std::move(requests_.front());
  requests_.pop_front();
  // Nobody waits for the reply to our own request.
  return std::holds_alternative<WatchDriver>(request) ? receive(expected) : decode(request, answer);
}

std::optional<int> PipeWorker::pid() {
  const Hello& said = hello();
  if (!pid_) pid_ = host_pid(said.pid, said.place);
  return *pid_;
}

std::string PipeWorker::stderr_tail() const { return child_ ? child_->stderr_tail() : ""; }

}  // namespace supercall
