#pragma once

#include <boost/json/fwd.hpp>
#include <string_view>

#include "results/model/record.hpp"

namespace supercall {

boost::json::object record_to_json(const Record& record);

// Throws InputError, which names `file` and the place, unless this is a whole, consistent record.
Record record_from_json(const boost::json::value& json, std::string_view file);

Record parse_record(std::string_view text, std::string_view file);

}  // namespace supercall
