#include "results/model/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <boost/json/parser.hpp>
#include <boost/json/serialize.hpp>
#include <cmath>
#include <utility>

#include "results/model/input_error.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

namespace json = boost::json;

bool holds_no_object(const json::value& value) {
  return value.is_array() ? std::ranges::all_of(value.get_array(), holds_no_object)
                          : !value.is_object();
}

bool fits_one_line(const json::value& value) {
  if (!value.is_object()) return holds_no_object(value);
  return std::ranges::all_of(value.get_object(),
                             [](const auto& member) { return holds_no_object(member.value()); });
}

void write_string(std::string& out, std::string_view text) {
  out += json::serialize(json::string_view(valid_utf8(text)));
}

void write(std::string& out, const json::value& value, std::size_t indent) {
  if (value.is_string()) {
    write_string(out, value.get_string());
  } else if (value.is_double()) {
    // Fifteen digits survive reading and writing again, so a saved run prints as it did live.
    out += std::isfinite(value.get_double()) ? fmt::format("{:.15g}", value.get_double()) : "null";
  } else if (value.is_int64()) {
    out += fmt::format_int(value.get_int64()).c_str();
  } else if (value.is_primitive()) {
    out += json::serialize(value);
  } else {
    const bool one_line = fits_one_line(value);
    const char* separator = "";
    const auto begin_item = [&] {
      out += std::exchange(separator, ",");
      if (!one_line) out.append("\n").append(indent + 1, ' ');
    };
    out += value.is_array() ? '[' : '{';
    if (value.is_array()) {
      for (const json::value& item : value.get_array()) {
        begin_item();
        write(out, item, indent + 1);
      }
    } else {
      for (const auto& member : value.get_object()) {
        begin_item();
        write_string(out, member.key());
        out += one_line ? ":" : ": ";
        write(out, member.value(), indent + 1);
      }
    }
    if (!one_line) out.append("\n").append(indent, ' ');
    out += value.is_array() ? ']' : '}';
  }
}

}  // namespace

json::value parse_json(std::string_view text, std::string_view file, json::storage_ptr storage) {
  json::parse_options options;
  options.max_depth = kMaxJsonNesting;
  json::parser parser({}, options);
  parser.reset(std::move(storage));
  boost::system::error_code error;
  const std::size_t read = parser.write(text.data(), text.size(), error);
  if (error) {
    const bool cut_short = error == json::error::incomplete;
    throw InputError(fmt::format("{}: line {}: not valid JSON: {}", file,
                                 std::ranges::count(text.substr(0, read), '\n') + 1,
                                 cut_short ? "it is empty or cut short" : error.message()));
  }
  return parser.release();
}

std::string write_json(const json::value& value) {
  std::string out;
  write(out, value, 0);
  return out += '\n';
}

}  // namespace supercall
