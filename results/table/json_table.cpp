#include "results/table/json_table.hpp"

#include <boost/json/value.hpp>

#include "results/model/json.hpp"
#include "results/text/text.hpp"

namespace supercall {

boost::json::array table_to_json(const Table& table) {
  boost::json::array rows;
  for (const std::vector<Field>& row : table.rows) {
    boost::json::object object;
    for (std::size_t at = 0; at < row.size(); ++at) {
      const Field& field = row[at];
      boost::json::value& value = object[table.columns[at].heading];
      if (field.number) {
        // The digits that CSV has, and no more.
        value = parse_number<double>(field.text).value_or(*field.number);
      } else if (!field.text.empty()) {
        value = field.text;
      }
    }
    rows.push_back(std::move(object));
  }
  return rows;
}

std::string render_json(const Table& table) { return write_json(table_to_json(table)); }

}  // namespace supercall
