#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "drivers/process/event_loop.hpp"

namespace supercall {

// A variable without a value is removed.
using Environment = std::map<std::string, std::optional<std::string>>;

struct Command {
  std::vector<std::string> arguments;
  // Changes to our own environment.
  Environment environment;
  std::string folder;
  // Descriptors that the child inherits under the same numbers, besides 0, 1 and 2.
  std::vector<int> inherited;
  // Removes what killing the child would leave behind, such as its container.
  std::vector<std::string> cleanup;
};

// Gets each line without its newline. A longer line than kMaxLineBytes comes in pieces.
using LineHandler = std::function<void(std::string_view line)>;
constexpr std::size_t kMaxLineBytes = std::size_t{1} << 20;

struct Ending {
  int status = 0;
  // 0 unless a signal ended it.
  int signal = 0;

  [[nodiscard]] bool ok() const { return status == 0 && signal == 0; }
  // "exited with status 1", "was killed by signal 11 (Segmentation fault)".
  [[nodiscard]] std::string describe() const;
};

// Runs in a session of its own. It and its descendants die with this object, or with this process.
class Child {
 public:
  // Throws MeasureError if it cannot be started. The handlers must not throw.
  Child(const Command& command, LineHandler on_stdout, LineHandler on_stderr = {});
  ~Child();
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  Child(Child&&) = delete;
  Child& operator=(Child&&) = delete;

  [[nodiscard]] int pid() const;
  // Never blocks. What a child does not read is lost with it.
  void write(std::string_view text);
  // After what was written.
  void close_input();
  void signal(int number) const;
  // Set once it has ended and its output has been handled.
  [[nodiscard]] std::optional<Ending> ending() const;
  // To put after an error message: nothing, or the end of its stderr on indented lines.
  [[nodiscard]] std::string stderr_tail() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

// Where PATH has `program`; empty if nowhere.
std::string find_program(const std::string& program);

}  // namespace supercall
