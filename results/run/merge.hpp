#pragma once

#include <string>
#include <vector>

#include "results/model/record.hpp"

namespace supercall {

struct SavedRecord {
  std::string file;
  Record record;
};

// One record of all, in their order. A build is pooled with an earlier one only if nothing shows
// that they differ: see pooling.hpp. Builds that then share a name are renamed whole, after their
// files: "trunk@m1". A run that is given twice counts once.
Record merge(std::vector<SavedRecord> parts);

}  // namespace supercall
