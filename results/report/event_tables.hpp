#pragma once

#include "results/report/run_tables.hpp"

namespace supercall {

inline std::vector<Table> event_tables(const Analysis& /*analysis*/, const Section& /*section*/) {
  return {};
}
inline std::vector<std::string> event_names(const Record& /*record*/) { return {}; }
inline std::optional<double> event_per_call(const Cell& /*cell*/, const std::string& /*event*/) {
  return {};
}

}  // namespace supercall
