#include "drivers/cli/console.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include "results/text/text.hpp"

namespace supercall {
namespace {

std::string_view variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

bool is_terminal(int descriptor) { return ::isatty(descriptor) == 1 && variable("TERM") != "dumb"; }

// Takes the progress bar away first. If stderr is closed there is nobody to tell.
void to_stderr(const std::string& text, bool is_bar = false) {
  static bool bar_showing = false;
  const std::string all = (std::exchange(bar_showing, is_bar) ? "\r\x1b[K" : "") + text;
  static_cast<void>(std::fwrite(all.data(), 1, all.size(), stderr));
}

}  // namespace

void print(std::string_view text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) == text.size() && std::fflush(stdout) == 0)
    return;
  if (errno == EPIPE) throw Interrupted(SIGPIPE);
  throw MeasureError(fmt::format("cannot write to stdout: {}", std::strerror(errno)));
}

void complain(std::string_view message) {
  std::string text = "supercall: ";
  for (const std::string_view line : split(message, '\n')) text += printable(line) + '\n';
  to_stderr(text);
}

Terminal stdout_terminal() {
  Terminal terminal;
  if (!is_terminal(STDOUT_FILENO)) return terminal;
  terminal.colour = variable("NO_COLOR").empty();
  if (winsize size{}; ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0) {
    terminal.width = size.ws_col;
  }
  return terminal;
}

Log console_log(bool verbose) {
  Log log{.announce = complain};
  if (verbose) {
    log.detail = [](const std::string& label, std::string_view line) {
      to_stderr(fmt::format("[{}] {}\n", printable(label), printable(line)));
    };
  }
  return log;
}

ProgressBar::ProgressBar() {
  if (is_terminal(STDERR_FILENO)) while_waiting([this] { draw(); });
}

ProgressBar::~ProgressBar() {
  while_waiting({});
  to_stderr("");
}

void ProgressBar::advance(double fraction) { fraction_ = std::clamp(fraction, fraction_, 1.0); }

void ProgressBar::draw() const {
  constexpr int kWidth = 24;
  const auto seconds =
      std::chrono::duration_cast<std::chrono::seconds>(Clock::now() - start_).count();
  if (seconds < 1) return;
  const std::string filled(static_cast<std::size_t>(fraction_ * kWidth), '#');
  to_stderr(fmt::format("[{:{}}] {:3.0f}% {}s", filled, kWidth, fraction_ * 100, seconds), true);
}

}  // namespace supercall
