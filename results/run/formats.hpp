#pragma once

#include <span>
#include <string>
#include <string_view>

#include "results/stats/analysis.hpp"
#include "results/table/document.hpp"

namespace supercall {

// How a run is shown to people.
struct View {
  Terminal terminal;
  // Whether many shapes get their own tables on the terminal, beside their summary.
  bool all_tables = false;
};

// All of a run, for the terminal.
Document run_document(const Analysis& analysis, const View& view = {});

// One way to write a run.
struct Format {
  // For --format; empty if it only goes to files.
  std::string_view name;
  // For -o; empty if it only goes to stdout.
  std::string_view extension;
  std::string (*render)(const Analysis& analysis, const View& view);
  // Whether it holds the builds' identities, which take time to find.
  bool needs_identity = false;
};

// The first is the default.
std::span<const Format> run_formats();

}  // namespace supercall
