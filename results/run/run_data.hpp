#pragma once

#include <string>

#include "results/stats/analysis.hpp"
#include "results/table/document.hpp"

// A run for programs to read.
namespace supercall {

// Long form: a row per cell.
Table cell_table(const Analysis& analysis);

// The record's file: the raw record, then the estimates and fits that follow from it.
std::string render_record(const Analysis& analysis);

}  // namespace supercall
