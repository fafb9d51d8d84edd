#pragma once

#include <vector>

#include "results/model/record.hpp"

namespace supercall {

// One record of all, whatever their order. Cells are pooled where the executable's name, identity,
// flags and machine match, and the benchmark's name, code and GC setting; what differs under one
// name gets a name of its own. A run that is given twice counts once.
Record merge(std::vector<Record> records);

}  // namespace supercall
