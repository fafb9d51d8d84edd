#include <boost/algorithm/string/replace.hpp>

#include "results/table/document.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

std::string quoted(const std::string& raw) {
  std::string text = printable(raw);
  // A spreadsheet would run it as a formula.
  if (trim(text).find_first_of("=+-@") == 0) text.insert(0, "'");
  if (text.find_first_of(",;\"") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

}  // namespace

std::string render_csv(const Table& table, bool with_headings) {
  std::string out;
  if (with_headings) {
    for (const Column& column : table.columns) out += quoted(column.heading) + ',';
    out.back() = '\n';
  }
  for (const std::vector<Field>& row : table.rows) {
    for (const Field& field : row) out += (field.number ? field.text : quoted(field.text)) + ',';
    out.back() = '\n';
  }
  return out;
}

}  // namespace supercall
