#pragma once

#include <boost/json/fwd.hpp>
#include <boost/json/storage_ptr.hpp>
#include <cstddef>
#include <string>
#include <string_view>

namespace supercall {

constexpr std::size_t kMaxJsonBytes = std::size_t{512} << 20;
constexpr std::size_t kMaxJsonNesting = 32;

// Throws InputError, which names `file` and the line. A large text is read much sooner into a
// monotonic_resource, which must then outlive the value.
boost::json::value parse_json(std::string_view text, std::string_view file,
                              boost::json::storage_ptr storage = {});

// Indented, with small things on one line and numbers in plain decimals. Ends in a newline.
std::string write_json(const boost::json::value& value);

}  // namespace supercall
