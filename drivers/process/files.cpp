#include "drivers/process/files.hpp"

#include <fmt/format.h>
#include <pwd.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>
#include <memory>
#include <random>
#include <system_error>

#include "drivers/process/errors.hpp"
#include "drivers/process/janitor.hpp"
#include "results/model/input_error.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

namespace fs = std::filesystem;

struct Close {
  void operator()(std::FILE* file) const { static_cast<void>(std::fclose(file)); }
};
using File = std::unique_ptr<std::FILE, Close>;

[[noreturn]] void throw_errno(int number = errno) {
  throw std::system_error(number, std::generic_category());
}

void put(const fs::path& path, const char* mode, std::string_view text, bool sync) {
  const File file(std::fopen(path.c_str(), mode));
  if (!file || std::fwrite(text.data(), 1, text.size(), file.get()) != text.size() ||
      std::fflush(file.get()) != 0 || (sync && ::fsync(::fileno(file.get())) != 0)) {
    throw_errno();
  }
}

// Writes beside the file and renames, unless this is only a trial. A link is followed, and a pipe
// or a device is written as it is.
void replace(const std::string& path, std::string_view text, bool trial) {
  const fs::file_status status = fs::status(path);
  if (fs::is_directory(status)) throw_errno(EISDIR);
  if (fs::exists(status) && ::access(path.c_str(), W_OK) != 0) throw_errno();
  if (fs::is_other(status)) {
    if (!trial) put(path, "wb", text, false);
    return;
  }
  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  const Temporary draft(target.parent_path() /
                        fmt::format(".supercall-{:x}", std::random_device{}()));
  put(draft.path(), "wbx", text, !trial);
  if (fs::exists(status)) fs::permissions(draft.path(), status.permissions());
  if (!trial) fs::rename(draft.path(), target);
}

template <class Error>
void replace_or_throw(const std::string& path, std::string_view text, bool trial) {
  try {
    replace(path, text, trial);
  } catch (const std::system_error& error) {
    throw Error(fmt::format("cannot write {}: {}", path, error.code().message()));
  }
}

[[noreturn]] void refuse_to_read(const std::string& name, std::string_view problem) {
  throw InputError(fmt::format("cannot read {}: {}", name, problem));
}

// `expected` is its size, where that is known.
std::string read_all(std::FILE* file, const std::string& name, std::uintmax_t expected,
                     std::size_t limit) {
  const auto check_size = [&](std::uintmax_t size) {
    if (size > limit)
      refuse_to_read(name, fmt::format("it is over the limit of {} MiB", limit >> 20));
  };
  check_size(expected);
  std::string text;
  text.reserve(expected);
  std::array<char, 65536> chunk{};
  while (std::feof(file) == 0) {
    const std::size_t size = std::fread(chunk.data(), 1, chunk.size(), file);
    if (std::ferror(file) != 0) refuse_to_read(name, std::strerror(errno));
    check_size(text.size() + size);
    text.append(chunk.data(), size);
  }
  if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
  return text;
}

}  // namespace

std::string expand_home(const std::string& path) {
  if (!path.starts_with('~')) return path;
  const std::string user = path.substr(1, path.find('/') - 1);
  const char* home = user.empty() ? std::getenv("HOME") : nullptr;
  if (home == nullptr) {
    const passwd* entry = user.empty() ? ::getpwuid(::getuid()) : ::getpwnam(user.c_str());
    if (entry == nullptr) return path;
    home = entry->pw_dir;
  }
  return home + path.substr(1 + user.size());
}

std::string read_file(const std::string& path, std::size_t limit) {
  const File file(std::fopen(path.c_str(), "rb"));
  if (!file) refuse_to_read(path, std::strerror(errno));
  std::error_code not_regular;
  const std::uintmax_t size = fs::file_size(path, not_regular);
  return read_all(file.get(), path, not_regular ? 0 : size, limit);
}

std::string read_stdin(std::size_t limit) { return read_all(stdin, "stdin", 0, limit); }

std::string read_setting(const std::string& path) {
  try {
    return std::string(trim(read_file(path, std::size_t{4} << 20)));
  } catch (const InputError&) {
    return "";
  }
}

// One byte, so that a full disk shows now.
void check_writable(const std::string& path) { replace_or_throw<InputError>(path, "\n", true); }

void write_file(const std::string& path, std::string_view text) {
  replace_or_throw<MeasureError>(path, text, false);
}

}  // namespace supercall
