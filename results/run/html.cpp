#include <fmt/format.h>

#include <algorithm>

#include "results/run/build_notes.hpp"
#include "results/run/conclusion.hpp"
#include "results/run/gate_notes.hpp"
#include "results/run/pages.hpp"
#include "results/run/run_charts.hpp"
#include "results/run/run_notes.hpp"
#include "results/run/summary.hpp"
#include "results/table/markup.hpp"
#include "results/table/page.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

std::string source_element(const Benchmark& benchmark) {
  if (benchmark.source.empty()) return "";
  return fmt::format("<details>{}{}</details>\n",
                     element("summary", "The Ruby of " + printable(benchmark.name)),
                     element("pre", benchmark.source));
}

std::string id_of(const Section& section) {
  return section.shape ? fmt::format("shape-{}", *section.shape) : "jobs";
}

std::string section_element(const Analysis& analysis, const Section& section, bool with_charts) {
  const std::vector<Benchmark>& benchmarks = analysis.record->benchmarks;
  std::string out = fmt::format("<section id=\"{}\">\n", id_of(section));
  out += element("h2", section.shape ? section.title : "Jobs");
  if (with_charts) out += charts_element(section_charts(analysis, section));
  out += "<div class=\"tables\">\n";
  for (Table& table : section_tables(analysis, section)) {
    if (table.title == section.title) table.title.clear();
    out += table_element(table);
  }
  out += "</div>\n";
  for (std::size_t at = 0; at < benchmarks.size(); ++at) {
    const bool is_job = !analysis.benchmarks[at].front().depth;
    if (section.shape ? at == *section.shape : is_job) out += source_element(benchmarks[at]);
  }
  return out + "</section>\n";
}

std::string map_element(const Analysis& analysis, const Section& shapes, const Anchors& anchors) {
  std::string out = "<section id=\"map\">\n" + element("h2", "All shapes");
  for (const Table& table : summary_tables(analysis)) out += table_element(table, anchors);
  return out + element("h3", shapes.title) + charts_element(section_charts(analysis, shapes)) +
         "</section>\n";
}

std::string origin_element(const Run& run) {
  std::vector<std::string> command = run.command;
  if (std::ranges::none_of(command, [](const auto& word) { return word.starts_with("--seed"); })) {
    command.insert(command.end(), {"--seed", std::to_string(run.seed)});
  }
  const Machine& machine = run.machine;
  return element("pre", shell_join(command)) +
         element("p", fmt::format("Run at {} by supercall {} on {}: {}, {}.", run.started,
                                  run.supercall, machine.hostname, machine.cpu, machine.kernel));
}

std::string origins_element(const Record& record) {
  std::string out = "<section id=\"reproduce\">\n<h2>To run it again</h2>\n";
  out += origin_element(record);
  for (const Run& run : record.merged) out += origin_element(run);
  Table builds{.columns = {{"executable", true},
                           {"started with", true},
                           {"compiled by", true},
                           {"build identity", true}}};
  for (const Executable& it : record.executables) {
    std::vector<std::string> start;
    start.reserve(it.environment.size());
    for (const auto& [name, value] : it.environment)
      start.push_back(fmt::format("{}={}", name, value));
    start.insert(start.end(), it.flags.begin(), it.flags.end());
    builds.rows.push_back({{it.name},
                           {shell_join(start)},
                           {it.compiler + ' ' + shell_join(it.compiler_flags)},
                           {it.identity}});
  }
  return out + table_element(builds) + "</section>\n";
}

std::string body(const Analysis& analysis, const std::string& title) {
  const Record& record = *analysis.record;
  const std::vector<Section> all = sections(analysis);
  std::string out = "<header>\n" + element("h1", title) +
                    conclusion_element(conclude(analysis, {})) +
                    list_element(describe_builds(record));
  for (const std::string& failure : failures(analysis)) {
    out += fmt::format("<p class=\"alarm\">{}</p>\n", escape_markup(failure));
  }
  Anchors anchors;
  out += "<nav>";
  for (const Section& section : all) {
    const std::string name = section.shape ? record.benchmarks[*section.shape].name : "Jobs";
    anchors[name] = id_of(section);
    if (all.size() > 1) out += link_element(anchors, name) + '\n';
  }
  out += "<a href=\"#notes\">Notes</a>\n<a href=\"#reproduce\">Command</a></nav>\n</header>\n";

  const Section shapes = overview(analysis, all);
  if (!shapes.rows.empty()) out += map_element(analysis, shapes, anchors);
  for (const Section& section : all) {
    out += section_element(analysis, section, shapes.rows.empty() || !has_one_depth(section));
  }
  out += "<section id=\"notes\">\n<h2>Notes</h2>\n" + list_element(run_notes(analysis)) +
         list_element(gate_cells(analysis)) + "</section>\n";
  return out + origins_element(record);
}

}  // namespace

std::string render_html(const Analysis& analysis) {
  const std::vector<Benchmark>& benchmarks = analysis.record->benchmarks;
  const std::string title =
      "supercall: " + (benchmarks.size() == 1 ? printable(benchmarks.front().name)
                                              : counted(benchmarks.size(), "benchmark"));
  return whole_page(title, body(analysis, title));
}

}  // namespace supercall
