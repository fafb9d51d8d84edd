#include <memory>

#include "drivers/cli/commands.hpp"
#include "drivers/cli/outputs.hpp"
#include "generators/shape.hpp"

namespace supercall {
namespace {

int list_shapes(const TableOutput& output) {
  Table table{.columns = {{"shape", true}, {"ruby", true}, {"description", true, true}}};
  for (const Shape& shape : catalogue()) {
    table.rows.push_back({{std::string(shape.name)},
                          {std::string(shape.needs_ruby) + '+'},
                          {std::string(shape.description)}});
  }
  if (output.long_form()) {
    output.write(table);
  } else {
    output.write(Document{.tables = {table}});
  }
  return 0;
}

}  // namespace

Subcommand shapes_command() {
  auto output = std::make_shared<TableOutput>();
  return {"shapes",
          "List the forms of super that can be measured",
          {output->option()},
          {{"supercall shapes", "the catalogue"}},
          [output] { return list_shapes(*output); }};
}

}  // namespace supercall
