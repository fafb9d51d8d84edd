#include "drivers/runtime/worker.hpp"

#include <fmt/format.h>

#include <utility>

#include "generators/chain.hpp"
#include "generators/workload.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

using namespace std::chrono_literals;

// More than were ever asked for at once.
constexpr std::size_t kMaxUnreadFrames = 256;
constexpr std::size_t kMaxUnreadBytes = std::size_t{8} << 20;
// Half an answer is best explained by the death that follows it.
constexpr auto kDeathPatience = 200ms;

}  // namespace

Worker::Worker(Launch launch, WorkerOptions options)
    : launch_(std::move(launch)), options_(std::move(options)) {}

Worker::~Worker() {
  // One that is still at work is killed.
  if (!child_ || outstanding_ > 0) return;
  dismiss();
  linger_until([&] { return child_->ending().has_value(); }, sent_at_ + kCleanupPatience);
}

void Worker::reconfigure(Launch launch, WorkerOptions options) {
  launch_ = std::move(launch);
  options_ = std::move(options);
}

void Worker::dismiss() {
  if (!child_) return;
  child_->close_input();
  sent_at_ = Clock::now();
}

void Worker::retire() {
  if (!child_ || std::exchange(retired_, true)) return;
  if (outstanding_ > 0 || !hello_) {
    child_.reset();
    return;
  }
  restarting_ = hello_->can_exec && !options_.exits;
  if (restarting_) {
    send(kRestartRequest);
  } else {
    dismiss();
  }
}

// Ruby buffers its input, so a program must not be sent before the old process has stopped reading.
bool Worker::has_made_way() {
  retire();
  if (!child_) return false;
  if (restarting_) {
    if (receive() != kRestarting) throw MeasureError("did not restart when asked to");
    return true;
  }
  wait_until([&] { return child_->ending().has_value(); }, sent_at_ + kCleanupPatience);
  return false;
}

void Worker::load(std::string_view program) {
  if (!has_made_way()) {
    spawn();
    if (!launch_.remote_changes.empty()) restart_with_remote_changes();
  }
  begin(program);
}

void Worker::spawn() {
  child_.reset();
  pid_.reset();
  Launch first = launch_;
  // A JIT's flag can clash with the JIT that the environment switches on.
  if (!first.remote_changes.empty()) first.flags.clear();
  Command command = first.with({"-"});
  if (options_.own_temporary_folder && launch_.local) {
    if (!folder_) folder_.emplace(Temporary::folder());
    command.environment["TMPDIR"] = folder_->path();
  }
  LineHandler show;
  if (options_.log.detail) {
    show = [this](std::string_view line) { options_.log.detail(options_.label, line); };
    show("$ " + shell_join(command.arguments));
  }
  child_ =
      std::make_unique<Child>(command, [this](std::string_view line) { take_line(line); }, show);
}

void Worker::restart_with_remote_changes() {
  std::string ruby;
  for (const auto& [name, value] : launch_.remote_changes) {
    ruby += fmt::format("ENVIRONMENT[{}] = {}\n", ruby_string(name),
                        value ? ruby_string(*value) : "nil");
  }
  for (const std::string& flag : launch_.flags) {
    ruby += fmt::format("COMMAND.insert(-2, {})\n", ruby_string(flag));
  }
  begin(idle_program());
  evaluate(ruby);
  if (!has_made_way()) {
    throw MeasureError("has RUBYOPT or RUBY_YJIT_ENABLE set to switch a JIT on; unset it there");
  }
}

void Worker::begin(std::string_view program) {
  hello_.reset();
  frames_.clear();
  answers_ = outstanding_ = unwanted_ = 0;
  retired_ = restarting_ = false;
  send(program);
  if (!launch_.local && !launch_.image) tell(eval_request("watch_driver"));
}

void Worker::tell(std::string_view request) {
  send(request);
  ++unwanted_;
}

void Worker::catch_up() {
  hello();
  for (; unwanted_ > 0; --unwanted_) next_answer({});
}

void Worker::send(std::string_view request) {
  if (!child_) throw MeasureError("is no longer running");
  child_->write(request);
  ++outstanding_;
  sent_at_ = Clock::now();
}

void Worker::take_line(std::string_view line) {
  if (const std::optional<std::string_view> frame = frame_of(line)) {
    // What is dropped here shows as a gap in the answers' numbers.
    if (frames_.size() < kMaxUnreadFrames && frames_.size() * line.size() < kMaxUnreadBytes) {
      frames_.emplace_back(*frame);
    }
  } else if (options_.log.detail && !line.empty()) {
    options_.log.detail(options_.label, line);
  }
}

std::string Worker::next_answer(Clock::duration expected) {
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

const Hello& Worker::hello() {
  if (!hello_) hello_ = parse_hello(next_answer({}));
  return *hello_;
}

std::string Worker::receive(Clock::duration expected) {
  catch_up();
  return next_answer(expected);
}

std::string Worker::evaluate(std::string_view ruby) {
  send(eval_request(ruby));
  return parse_value(receive());
}

Times Worker::time(std::span<const Order> orders, bool gc_on, Clock::duration expected) {
  send(time_request(orders, gc_on));
  return parse_times(receive(expected), orders);
}

std::optional<int> Worker::pid() {
  const Hello& said = hello();
  if (!pid_) pid_ = host_pid(said.pid, said.place);
  return *pid_;
}

std::string Worker::stderr_tail() const { return child_ ? child_->stderr_tail() : ""; }

}  // namespace supercall
