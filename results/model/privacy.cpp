#include "results/model/privacy.hpp"

#include <boost/crc.hpp>

#include "results/text/names.hpp"
#include "results/text/secrets.hpp"

namespace supercall {
namespace {

// Returns whether there was any.
bool hide_in_command(Executable& executable, const Secrets& secrets) {
  std::vector<std::string> shown = secrets.hide(executable.command);
  if (shown == executable.command) return false;
  boost::crc_optimal<8, 0x07> check;
  for (std::size_t at = 0; at < shown.size(); ++at) {
    const std::string& word = executable.command[at];
    if (word != shown[at]) check.process_bytes(word.data(), word.size());
  }
  executable.hidden_check = check.checksum();
  executable.command = std::move(shown);
  return true;
}

// Names that differed only in a secret must still differ.
class Renamer {
 public:
  explicit Renamer(const Secrets& secrets) : secrets_(&secrets) {}

  void operator()(std::string& name) {
    const auto [found, is_new] = names_.try_emplace(name);
    if (is_new) found->second = taken_.claim(secrets_->hide(name));
    name = found->second;
  }

 private:
  const Secrets* secrets_;
  UniqueNames taken_;
  std::map<std::string, std::string> names_;
};

}  // namespace

void hide_secrets(Record& record) {
  Secrets secrets;
  for (const Executable& executable : record.executables) secrets.learn(executable.command);
  bool any = false;
  for (Executable& executable : record.executables) any |= hide_in_command(executable, secrets);
  if (!any) return;

  const auto hide_in = [&](std::vector<std::string>& texts) {
    for (std::string& text : texts) text = secrets.hide(text);
  };
  hide_in(record.command);
  for (Run& run : record.merged) hide_in(run.command);
  hide_in(record.notes);
  hide_in(record.errors);
  Renamer rename(secrets);
  Renamer rename_build(secrets);
  for (Executable& executable : record.executables) {
    rename(executable.name);
    rename_build(executable.build);
    executable.flags = secrets.hide(executable.flags);
  }
  for (Executable& executable : record.executables) rename(executable.baseline);
  for (Benchmark& benchmark : record.benchmarks) {
    for (Cell& cell : benchmark.cells) {
      rename(cell.executable);
      cell.failure = secrets.hide(cell.failure);
      hide_in(cell.notes);
    }
  }
}

}  // namespace supercall
