#include "drivers/process/janitor.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <map>
#include <thread>
#include <utility>

#include "drivers/process/errors.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

struct Chore {
  int group = 0;
  std::vector<std::string> cleanup;
};

// Polls until `done()`, for kCleanupPatience at most.
bool patiently(auto done) {
  const auto deadline = std::chrono::steady_clock::now() + kCleanupPatience;
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  return true;
}

// Leaves the terminal, and our pipes: whoever reads our output must see its end when we die.
void detach() {
  ::setsid();
  const int null = ::open("/dev/null", O_RDWR);
  for (const int standard : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) ::dup2(null, standard);
}

// Each message is NUL-ended words and then an empty word: a chore's number, and unless the chore
// is dropped, its group and command.
std::map<std::string, Chore> read_chores(int pipe) {
  std::map<std::string, Chore> chores;
  std::vector<std::string> message(1);
  std::array<char, 4096> chunk{};
  for (ssize_t size = 0; (size = ::read(pipe, chunk.data(), chunk.size())) > 0;) {
    for (const char byte : std::string_view(chunk.data(), static_cast<std::size_t>(size))) {
      if (byte != '\0') {
        message.back() += byte;
      } else if (!message.back().empty()) {
        message.emplace_back();
      } else {
        chores.erase(message[0]);
        if (message.size() > 2) {
          chores[message[0]] = {parse_number<int>(message[1]).value_or(0),
                                {message.begin() + 2, message.end() - 1}};
        }
        message.assign(1, "");
      }
    }
  }
  return chores;
}

[[noreturn]] void serve(int pipe) {
  detach();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP})
    static_cast<void>(std::signal(signal, SIG_IGN));

  const std::map<std::string, Chore> chores = read_chores(pipe);
  for (const auto& [number, chore] : chores) {
    if (chore.group != 0 && chore.cleanup.empty()) ::kill(-chore.group, SIGKILL);
  }
  for (const auto& [number, chore] : chores) run_cleanup(chore.cleanup);
  // A client that was still creating its container ends by itself, since its input has ended.
  for (const auto& entry : chores) {
    const Chore& chore = entry.second;
    if (chore.group == 0 || chore.cleanup.empty()) continue;
    if (!patiently([&] { return ::kill(-chore.group, 0) != 0; })) ::kill(-chore.group, SIGKILL);
    run_cleanup(chore.cleanup);
  }
  ::_exit(0);
}

class Janitor {
 public:
  Janitor() {
    std::array<int, 2> ends{};
    pid_ = ::pipe(ends.data()) == 0 ? ::fork() : -1;
    if (pid_ < 0) {
      throw MeasureError(fmt::format("cannot start a process: {}", std::strerror(errno)));
    }
    ::close(ends.at(pid_ == 0 ? 1 : 0));
    if (pid_ == 0) serve(ends[0]);
    pipe_ = ends[1];
    ::fcntl(pipe_, F_SETFD, FD_CLOEXEC);
  }
  ~Janitor() {
    ::close(pipe_);
    ::waitpid(pid_, nullptr, 0);
  }
  Janitor(const Janitor&) = delete;
  Janitor& operator=(const Janitor&) = delete;
  Janitor(Janitor&&) = delete;
  Janitor& operator=(Janitor&&) = delete;

  // If someone has killed the janitor, the destructors still tidy up.
  void tell(const std::vector<std::string>& message) const {
    std::string bytes;
    for (const std::string& word : message) bytes.append(word).push_back('\0');
    [[maybe_unused]] const ssize_t written = ::write(pipe_, bytes.c_str(), bytes.size() + 1);
  }

 private:
  int pid_ = 0;
  int pipe_ = -1;
};

const Janitor& janitor() {
  static const Janitor instance;
  return instance;
}

}  // namespace

void start_janitor() { janitor(); }

int add_chore(int group, const std::vector<std::string>& cleanup) {
  static int chores = 0;
  std::vector<std::string> message{std::to_string(++chores), std::to_string(group)};
  message.insert(message.end(), cleanup.begin(), cleanup.end());
  janitor().tell(message);
  return chores;
}

void drop_chore(int chore) noexcept { janitor().tell({std::to_string(chore)}); }

void run_cleanup(const std::vector<std::string>& cleanup) noexcept {
  if (cleanup.empty()) return;
  const int pid = ::fork();
  if (pid == 0) {
    detach();
    std::vector<std::string> words = cleanup;
    std::vector<char*> arguments;
    arguments.reserve(words.size() + 1);
    for (std::string& word : words) arguments.push_back(word.data());
    arguments.push_back(nullptr);
    ::execvp(arguments[0], arguments.data());
    ::_exit(1);
  }
  if (pid > 0 && !patiently([&] { return ::waitpid(pid, nullptr, WNOHANG) != 0; })) {
    ::kill(pid, SIGKILL);
    ::waitpid(pid, nullptr, 0);
  }
}

Temporary::Temporary(std::string path)
    : path_(std::move(path)), chore_(add_chore(0, {"rm", "-rf", "--", path_})) {}

Temporary Temporary::folder() {
  std::error_code error;
  std::string path = std::filesystem::temp_directory_path(error) / "supercall-XXXXXX";
  if (error || ::mkdtemp(path.data()) == nullptr) {
    throw MeasureError(fmt::format("cannot make a temporary folder: {}; set TMPDIR",
                                   error ? error.message() : std::strerror(errno)));
  }
  return Temporary(std::move(path));
}

Temporary::Temporary(Temporary&& other) noexcept
    : path_(std::move(other.path_)), chore_(std::exchange(other.chore_, 0)) {}

Temporary::~Temporary() {
  if (chore_ == 0) return;
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
  drop_chore(chore_);
}

}  // namespace supercall
