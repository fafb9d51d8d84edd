#include "drivers/trace/tracer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "drivers/process/capture.hpp"
#include "drivers/process/files.hpp"
#include "results/model/input_error.hpp"
#include "results/text/text.hpp"

namespace supercall {

std::string TraceSetting::local_folder() const {
  std::error_code error;
  const auto path = std::filesystem::canonical(folder.empty() ? "." : expand_home(folder), error);
  if (!std::filesystem::is_directory(path, error)) {
    throw InputError(fmt::format("--cwd: '{}' is not a folder", folder));
  }
  return path;
}

std::string log_tail(std::string_view log) {
  constexpr int kLines = 6;
  constexpr std::size_t kLineBytes = 300;
  // Ruby's crash report starts with its cause and goes on for hundreds of lines.
  log = log.substr(0, log.find('\n', std::min(log.size(), log.find("[BUG]"))));
  std::string tail;
  for (int lines = 0; lines < kLines && !(log = trim(log)).empty(); ++lines) {
    const std::size_t start = log.rfind('\n') + 1;
    tail.insert(0, "\n    " + printable(trim(log.substr(start, kLineBytes))));
    log = log.substr(0, start);
  }
  return tail;
}

std::string run_failure(const std::optional<Ending>& ending, bool flooded, std::string_view log,
                        const TraceSetting& setting) {
  if (flooded) return fmt::format("printed more than {} MiB", kMaxCapturedBytes >> 20);
  if (ending) return ending->ok() ? "" : ending->describe() + log_tail(log);
  return fmt::format("did not finish in {:g} s (see --timeout)",
                     std::chrono::duration<double>(setting.timeout).count());
}

}  // namespace supercall
