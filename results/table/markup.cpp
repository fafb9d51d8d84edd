#include "results/table/markup.hpp"

#include <boost/algorithm/string/replace.hpp>

#include "results/text/text.hpp"

namespace supercall {

std::string escape_markup(std::string_view text) {
  std::string out;
  for (std::string_view line : split(text, '\n')) {
    if (line.ends_with('\r')) line.remove_suffix(1);
    for (const char byte : printable(line)) {
      if (byte == '<') {
        out += "&lt;";
      } else if (byte == '>') {
        out += "&gt;";
      } else if (byte == '&') {
        out += "&amp;";
      } else if (byte == '"') {
        out += "&quot;";
      } else {
        out += byte;
      }
    }
    out += '\n';
  }
  out.pop_back();
  // Valid UTF-8, but an XML parser refuses the whole file for them.
  boost::replace_all(out, "\xef\xbf\xbe", "\\ufffe");
  boost::replace_all(out, "\xef\xbf\xbf", "\\uffff");
  return out;
}

}  // namespace supercall
