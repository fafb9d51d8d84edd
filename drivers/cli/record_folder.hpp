#pragma once

#include <string>
#include <vector>

#include "results/history/night.hpp"

namespace supercall {

struct NightsRead {
  // There is at least one.
  std::vector<Night> nights;
  // Why each other JSON file was passed over.
  std::vector<std::string> skipped;
  // The last by name of those that are empty, or look like records but cannot be read.
  std::string last_damaged;
};

// The records among `paths`, and in the folders among them at any depth, read on every core.
// Throws InputError for a path that does not exist, and if there is no record.
NightsRead read_nights(const std::vector<std::string>& paths, const std::string& baseline);

}  // namespace supercall
