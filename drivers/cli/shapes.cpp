#include <memory>

#include "drivers/cli/benchmark_files.hpp"
#include "drivers/cli/commands.hpp"
#include "drivers/cli/console.hpp"
#include "drivers/cli/outputs.hpp"
#include "drivers/cli/values.hpp"

namespace supercall {
namespace {

struct ShapesOptions {
  std::vector<std::string> names;
  std::vector<Shape> own;
  TableOutput output;
};

std::vector<Shape> chosen(const ShapesOptions& options) {
  std::vector<Shape> shapes;
  for (const std::string& names : options.names) {
    for (const std::string& name : parse_list(names))
      shapes.push_back(shape_named(name, options.own));
  }
  if (shapes.empty()) shapes = options.own;
  if (shapes.empty()) shapes.assign(catalogue().begin(), catalogue().end());
  return shapes;
}

int list_shapes(const ShapesOptions& options) {
  const std::vector<Shape> shapes = chosen(options);
  Table table{.columns = {{"shape", true}, {"ruby", true}, {"description", true, true}}};
  for (const Shape& shape : shapes)
    table.rows.push_back({{shape.name}, {shape.needs_ruby + '+'}, {shape.description}});
  if (options.output.long_form()) {
    table.columns.insert(table.columns.end(), {{"bottom"}, {"level"}, {"receiver"}, {"call"}});
    for (std::size_t at = 0; at < shapes.size(); ++at) {
      const Shape& it = shapes[at];
      table.rows[at].insert(table.rows[at].end(),
                            {{it.bottom}, {it.level}, {it.receiver}, {it.call}});
    }
    options.output.write(table);
  } else if (options.names.empty()) {
    options.output.write(
        Document{.tables = {table}, .notes = {"'supercall shapes NAME' shows one's code."}});
  } else {
    print(shapes_file(shapes));
  }
  return 0;
}

}  // namespace

Subcommand shapes_command() {
  auto options = std::make_shared<ShapesOptions>();
  return {"shapes",
          "List the forms of super that can be measured, or show their code",
          {{.names = "NAME",
            .value = "NAME",
            .help = "Show the code of these",
            .set = append(options->names),
            .suggests_shapes = true,
            .repeatable = true},
           shape_file_option(options->own),
           options->output.option()},
          {{"supercall shapes", "the catalogue"},
           {"supercall shapes forward splat-all", "the code of two"}},
          [options] { return list_shapes(*options); }};
}

}  // namespace supercall
