#pragma once

#include <chrono>
#include <string>
#include <vector>

// A small process that outlives this one by a moment and does the chores that are still listed, so
// that even `kill -9` leaves no process, container or temporary file.
namespace supercall {

constexpr std::chrono::seconds kCleanupPatience{5};

// Forks it, unless that is done.
void start_janitor();

// A process group to kill (or 0) and a command to run (or none). Returns the chore's number.
int add_chore(int group, const std::vector<std::string>& cleanup);
void drop_chore(int chore) noexcept;

// Runs a command, silently, for kCleanupPatience at most. Does nothing for an empty one.
void run_cleanup(const std::vector<std::string>& cleanup) noexcept;

// A file or folder that is removed with this object, or by the janitor.
class Temporary {
 public:
  // Takes charge of `path`, which need not exist yet.
  explicit Temporary(std::string path);
  // Makes a private folder in the system's place for them. Throws MeasureError.
  static Temporary folder();
  ~Temporary();
  Temporary(Temporary&& other) noexcept;
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  Temporary& operator=(Temporary&&) = delete;

  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  int chore_;
};

}  // namespace supercall
