#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

// A command can set any variable, as in `env TOKEN=secret ruby`, and outputs get published.
namespace supercall {

// Whether the variable tunes Ruby, its allocator or its loader. Only these keep their values.
bool tunes_ruby(std::string_view variable);

// The other variables that some commands set. Their values become "...".
class Secrets {
 public:
  Secrets() = default;
  explicit Secrets(const std::vector<std::string>& command) { learn(command); }
  void learn(const std::vector<std::string>& command);

  // In a command as it was typed, or a message that quotes one.
  [[nodiscard]] std::string hide(std::string_view text) const;
  // In a command that has been split, where a value runs to the end of its word.
  [[nodiscard]] std::vector<std::string> hide(std::vector<std::string> command) const;

 private:
  std::set<std::string, std::less<>> variables_;
};

// The command as a shell would need it typed, but for its secrets.
std::string shown_command(const std::vector<std::string>& command);

}  // namespace supercall
