#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <memory>

#include "drivers/cli/commands.hpp"
#include "drivers/cli/outputs.hpp"
#include "drivers/doctor/checks.hpp"
#include "drivers/process/host.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

struct Section {
  std::string key;
  std::string title;
  Findings findings;
};

Field health_field(Health health) {
  const std::array<Field, 4> fields{
      {{"ok", Tone::good}, {"noisy", Tone::doubtful}, {"unavailable", Tone::bad}, {"unknown"}}};
  return fields.at(static_cast<std::size_t>(health));
}

// A remedy may quote a program's stderr.
std::string one_line(const std::string& text) {
  return fmt::format("{}", fmt::join(words(text), " "));
}

int doctor(const TableOutput& output) {
  // Read first: the other checks add to the load.
  const Findings noise = check_noise(allowed_cpus());
  const std::array<Section, 4> sections{{{"ruby", "Rubies and their JITs", check_rubies()},
                                         {"perf", "perf and its events", check_perf()},
                                         {"engine", "Engines", check_engines()},
                                         {"noise", "Noise", noise}}};
  Table rows{.columns = {{"section"}, {"name"}, {"status"}, {"detail"}, {"remedy"}}};
  Document document;
  for (const Section& section : sections) {
    Table table{section.title, {{"name", true}, {"status", true, true}, {"detail", true, true}}};
    for (const auto& [name, health, detail, remedy] : section.findings) {
      table.rows.push_back({{name}, health_field(health), {detail}});
      if (!remedy.empty()) table.notes.push_back(name + ": " + one_line(remedy));
      rows.rows.push_back(
          {{section.key}, {name}, health_field(health), {detail}, {one_line(remedy)}});
    }
    document.tables.push_back(std::move(table));
  }
  if (output.long_form()) {
    output.write(rows);
  } else {
    output.write(document);
  }
  return 0;
}

}  // namespace

Subcommand doctor_command() {
  auto output = std::make_shared<TableOutput>();
  return {"doctor",
          "Say what this machine can measure, and what would make it steadier",
          {output->option()},
          {{"supercall doctor", "Rubies, JITs, perf events, engines and sources of noise"},
           {"supercall doctor --format markdown", "the same, for a bug report"}},
          [output] { return doctor(*output); }};
}

}  // namespace supercall
