#include "drivers/process/child.hpp"

// Boost.Process 1.81 uses these without including them.
#include <boost/optional.hpp>
#include <utility>

// The rest may come in any order.
#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <boost/asio/io_context.hpp>
#include <boost/asio/readable_pipe.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/writable_pipe.hpp>
#include <boost/asio/write.hpp>
#include <boost/process/v2/environment.hpp>
#include <boost/process/v2/process.hpp>
#include <boost/process/v2/start_dir.hpp>
#include <boost/process/v2/stdio.hpp>
#include <csignal>
#include <cstring>
#include <deque>
#include <filesystem>

#include "drivers/process/janitor.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

namespace asio = boost::asio;
namespace bp = boost::process::v2;
using boost::system::error_code;
using namespace std::chrono_literals;

constexpr std::size_t kTailLines = 8;
constexpr std::size_t kTailLineBytes = 300;
constexpr auto kSoon = 50us;
constexpr auto kSeldom = 250ms;

// A session of its own keeps the terminal's Ctrl-C for us, and lets us kill all its descendants.
struct SetUp {
  const std::vector<int>* inherited;
  const char* const* environment;

  error_code on_setup(auto& launcher, const auto& /*program*/, const auto& /*arguments*/) const {
    launcher.fd_whitelist.insert(launcher.fd_whitelist.end(), inherited->begin(), inherited->end());
    launcher.env = environment;
    return {};
  }
  error_code on_exec_setup(auto& launcher, const auto& /*program*/,
                           const auto& /*arguments*/) const {
    ::setsid();
    static_cast<void>(std::signal(SIGPIPE, SIG_DFL));
    // Boost 1.81 closes only the descriptors above the last that it keeps.
    for (int descriptor = std::ranges::max(launcher.fd_whitelist); descriptor > STDERR_FILENO;
         --descriptor)
      ::fcntl(descriptor, F_SETFD, FD_CLOEXEC);
    for (const int descriptor : *inherited) ::fcntl(descriptor, F_SETFD, 0);
    return {};
  }
};

std::vector<std::string> environment_with(const Environment& changes) {
  std::vector<std::string> variables;
  for (const auto& variable : bp::environment::current()) {
    if (!changes.contains(variable.key().string())) variables.push_back(variable.string());
  }
  for (const auto& [name, value] : changes) {
    if (value) variables.push_back(name + '=' + *value);
  }
  return variables;
}

std::string program_path(const std::string& name) {
  const bool is_path = name.find('/') != std::string::npos;
  const std::string path = is_path ? std::filesystem::absolute(name).string() : find_program(name);
  std::string problem;
  if (path.empty()) {
    problem = name.find('=') == std::string::npos
                  ? "it is not on PATH"
                  : "no shell runs the command; put 'env' before a variable";
  } else if (::access(path.c_str(), X_OK) != 0) {
    problem = std::strerror(errno);
  } else if (std::filesystem::is_directory(path)) {
    problem = "it is a folder";
  }
  if (!problem.empty()) throw MeasureError(fmt::format("cannot run '{}': {}", name, problem));
  return path;
}

void close_pipe(auto& pipe) {
  error_code ignored;
  pipe.close(ignored);  // NOLINT(bugprone-unused-return-value): the same error again
}

struct Output {
  asio::readable_pipe pipe{event_loop()};
  LineHandler handler;
  std::array<char, 16384> chunk{};
  std::string line;
  bool ended = false;

  void take(std::string_view bytes) {
    for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
      line += bytes.substr(0, end);
      bytes.remove_prefix(end + 1);
      hand_over();
    }
    line += bytes;
    if (line.size() > kMaxLineBytes) hand_over();
  }

  void hand_over() {
    if (handler) handler(line);
    line.clear();
  }
};

}  // namespace

// Pending operations keep it alive after its Child.
struct Child::State : std::enable_shared_from_this<State> {
  asio::writable_pipe input{event_loop()};
  Output output;
  Output errors;
  std::unique_ptr<bp::process> process;
  int pid = 0;
  std::optional<Ending> ending;
  Clock::time_point ended_at;
  asio::steady_timer next_look{event_loop()};
  Clock::duration look_interval = kSeldom;
  std::string sending;
  std::string queued;
  bool closing = false;
  std::deque<std::string> tail;
  std::vector<std::string> cleanup;
  int chore = 0;

  void read(Output& from) {
    from.pipe.async_read_some(asio::buffer(from.chunk), [self = shared_from_this(), &from](
                                                            error_code error, std::size_t size) {
      from.take({from.chunk.data(), size});
      if (!error) {
        self->read(from);
        return;
      }
      if (!from.line.empty()) from.hand_over();
      from.ended = true;
      self->look_interval = kSoon;
      self->next_look.cancel();
    });
  }

  void flush() {
    if (!sending.empty() || !input.is_open()) return;
    if (queued.empty()) {
      if (closing) input.close();
      return;
    }
    sending = std::exchange(queued, {});
    asio::async_write(input, asio::buffer(sending), [self = shared_from_this()](error_code, auto) {
      self->sending.clear();
      self->flush();
    });
  }

  // Boost 1.81's async_wait can wake for a child that still runs, and then blocks until it ends.
  // So this asks: seldom while the child has its stdout, and soon after it has closed that.
  void await_ending() {
    error_code ignored;
    if (process->running(ignored)) {
      next_look.expires_after(look_interval);
      look_interval = std::min<Clock::duration>(2 * look_interval, kSeldom);
      next_look.async_wait([self = shared_from_this()](error_code) { self->await_ending(); });
      return;
    }
    const int code = process->native_exit_code();
    ending = WIFSIGNALED(code) ? Ending{0, WTERMSIG(code)} : Ending{WEXITSTATUS(code), 0};
    ended_at = Clock::now();
    // Descendants would keep the pipes open.
    ::kill(-pid, SIGKILL);
  }

  // Ruby's crash report starts with its cause and goes on for hundreds of lines.
  void remember(std::string_view line) {
    const auto is_bug = [](std::string_view text) {
      return text.find("[BUG]") != std::string::npos;
    };
    if (trim(line).empty() || (!tail.empty() && is_bug(tail.back()))) return;
    if (tail.size() == kTailLines) tail.pop_front();
    tail.emplace_back(line.substr(0, kTailLineBytes));
  }
};

std::string Ending::describe() const {
  return signal == 0 ? fmt::format("exited with status {}", status)
                     : fmt::format("was killed by signal {} ({})", signal, ::strsignal(signal));
}

Child::Child(const Command& command, LineHandler on_stdout, LineHandler on_stderr) {
  const std::string& name = command.arguments.front();
  const std::string program = program_path(name);
  try {
    state_ = std::make_shared<State>();
    State& state = *state_;
    state.cleanup = command.cleanup;
    state.output.handler = std::move(on_stdout);
    state.errors.handler = [&state, handler = std::move(on_stderr)](std::string_view line) {
      state.remember(line);
      if (handler) handler(line);
    };
    const std::vector<std::string> arguments(command.arguments.begin() + 1,
                                             command.arguments.end());
    const std::vector<std::string> variables = environment_with(command.environment);
    std::vector<const char*> environment(variables.size() + 1);
    std::ranges::transform(variables, environment.begin(), &std::string::c_str);
    state.process = std::make_unique<bp::process>(
        event_loop(), program, arguments,
        bp::process_stdio{state.input, state.output.pipe, state.errors.pipe},
        bp::process_start_dir(command.folder.empty() ? "." : command.folder),
        SetUp{&command.inherited, environment.data()});
    state.pid = state.process->id();
    state.chore = add_chore(state.pid, state.cleanup);
    state.read(state.output);
    state.read(state.errors);
    state.await_ending();
  } catch (const boost::system::system_error& error) {
    throw MeasureError(fmt::format("cannot run '{}': {}", name, error.code().message()));
  }
}

Child::~Child() {
  State& state = *state_;
  state.output.handler = state.errors.handler = nullptr;
  close_pipe(state.input);
  const auto ended = [&] { return state.ending.has_value(); };
  const auto wait_for_end = [&] { insist_until(ended, Clock::now() + kCleanupPatience); };
  const bool tidy = state.ending && state.ending->ok();
  if (!ended() && !state.cleanup.empty()) {
    // Killing a client while it creates its container would leave that behind.
    run_cleanup(state.cleanup);
    wait_for_end();
  }
  if (!ended()) {
    ::kill(-state.pid, SIGKILL);
    wait_for_end();
  }
  if (!tidy) run_cleanup(state.cleanup);
  drop_chore(state.chore);
  close_pipe(state.output.pipe);
  close_pipe(state.errors.pipe);
}

int Child::pid() const { return state_->pid; }

void Child::write(std::string_view text) {
  state_->queued += text;
  state_->flush();
}

void Child::close_input() {
  state_->closing = true;
  state_->flush();
}

void Child::signal(int number) const {
  if (!state_->ending) ::kill(state_->pid, number);
}

std::optional<Ending> Child::ending() const {
  // A descendant that left the session, such as ssh's control master, can hold a pipe for ever.
  const bool drained = state_->output.ended && state_->errors.ended;
  return drained || Clock::now() - state_->ended_at > 1s ? state_->ending : std::nullopt;
}

std::string Child::stderr_tail() const {
  std::string text;
  for (const std::string& line : state_->tail) text += "\n    " + printable(trim(line));
  return text;
}

std::string find_program(const std::string& program) {
  return bp::environment::find_executable(program).string();
}

}  // namespace supercall
