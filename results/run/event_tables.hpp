#pragma once

#include "results/run/run_tables.hpp"

namespace supercall {

// For each executable that has perf events: each per call, and the rates that they allow.
std::vector<Table> event_tables(const Analysis& analysis, const Section& section);

// In the order in which they were asked for.
std::vector<std::string> event_names(const Record& record);

// Empty if it was not counted.
std::optional<double> event_per_call(const Cell& cell, const std::string& event);

}  // namespace supercall
