#include "drivers/cli/record_folder.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <atomic>
#include <boost/algorithm/string/predicate.hpp>
#include <filesystem>
#include <future>
#include <set>

#include "drivers/process/files.hpp"
#include "drivers/process/host.hpp"
#include "results/model/input_error.hpp"
#include "results/model/json.hpp"
#include "results/model/record_file.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

namespace fs = std::filesystem;

// Each holds a whole record in memory.
constexpr int kMostReaders = 8;

// In a folder, only visible JSON files.
std::vector<std::string> files_in(const std::vector<std::string>& paths) {
  std::set<std::string> files;
  for (const std::string& typed : paths) {
    const fs::path path = expand_home(typed);
    try {
      if (!fs::exists(path))
        throw InputError(fmt::format("cannot read {}: there is no such file or folder", typed));
      if (!fs::is_directory(path)) {
        files.insert(path);
        continue;
      }
      for (fs::recursive_directory_iterator entry(path,
                                                  fs::directory_options::skip_permission_denied);
           entry != end(entry); ++entry) {
        std::error_code broken;
        if (entry->path().filename().string().starts_with('.')) {
          entry.disable_recursion_pending();
        } else if (boost::iends_with(entry->path().string(), ".json") &&
                   entry->is_regular_file(broken)) {
          files.insert(entry->path());
        }
      }
    } catch (const fs::filesystem_error& error) {
      throw InputError(fmt::format("cannot read {}: {}", typed, error.code().message()));
    }
  }
  return {files.begin(), files.end()};
}

struct FileRead {
  std::optional<Night> night;
  std::string problem;
  bool damaged = false;
};

FileRead read_night(const std::string& file, const std::string& baseline) {
  std::optional<std::string> text;
  try {
    text = read_file(file, kMaxJsonBytes);
    return {night_of(parse_record(*text, file), file, baseline)};
  } catch (const InputError& error) {
    return {.problem = error.what(),
            .damaged = !text || trim(*text).empty() ||
                       text->find("\"format_version\"") != std::string::npos};
  }
}

}  // namespace

NightsRead read_nights(const std::vector<std::string>& paths, const std::string& baseline) {
  const std::vector<std::string> files = files_in(paths);
  std::vector<FileRead> results(files.size());
  std::atomic<std::size_t> next = 0;
  std::vector<std::future<void>> readers(
      static_cast<std::size_t>(std::clamp(allowed_cpus(), 1, kMostReaders)));
  for (std::future<void>& reader : readers) {
    reader = std::async(std::launch::async, [&] {
      for (std::size_t at = next++; at < files.size(); at = next++)
        results[at] = read_night(files[at], baseline);
    });
  }
  for (std::future<void>& reader : readers) reader.get();

  NightsRead read;
  for (std::size_t at = 0; at < files.size(); ++at) {
    if (std::optional<Night>& night = results[at].night) {
      read.nights.push_back(std::move(*night));
      continue;
    }
    read.skipped.push_back("Passed over: " + results[at].problem);
    if (results[at].damaged) read.last_damaged = files[at];
  }
  if (read.nights.empty()) {
    throw InputError(fmt::format("there is no record to use in {}{}", listed(paths, 3),
                                 results.empty() ? "; 'supercall run -o FILE.json' saves one"
                                                 : ": " + results.back().problem));
  }
  return read;
}

}  // namespace supercall
