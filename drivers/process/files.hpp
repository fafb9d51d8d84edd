#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace supercall {

// Replaces a leading "~" or "~user", as a shell would have outside quotes.
std::string expand_home(const std::string& path);

// A whole file, without a UTF-8 byte order mark. Throws InputError, also past `limit` bytes.
std::string read_file(const std::string& path, std::size_t limit);
std::string read_stdin(std::size_t limit);

// A short file of the system's, trimmed; empty if there is none.
std::string read_setting(const std::string& path);

// Throws InputError unless write_file could write there. Changes nothing.
void check_writable(const std::string& path);

// The file ends up whole or as it was. Throws MeasureError.
void write_file(const std::string& path, std::string_view text);

}  // namespace supercall
