#pragma once

#include "results/report/run_tables.hpp"

namespace supercall {

inline Table reason_table(const Analysis& /*analysis*/, const Section& /*section*/) { return {}; }
inline Table reason_summary(const Analysis& /*analysis*/) { return {}; }

}  // namespace supercall
