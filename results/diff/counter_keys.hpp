#pragma once

#include "results/diff/survey.hpp"

namespace supercall {

// Gives one name to the counters whose keys differ only by an address, which becomes "0x…", or by
// where each build has a file installed, which becomes "...". Those of one build are added up.
void merge_counter_keys(Survey& survey);

}  // namespace supercall
