#pragma once

#include <boost/json/fwd.hpp>

#include "results/table/document.hpp"

namespace supercall {

// An object per row, with the headings as its keys and null for an empty field.
boost::json::array table_to_json(const Table& table);

}  // namespace supercall
