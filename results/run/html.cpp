#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "results/run/pages.hpp"
#include "results/run/reason_table.hpp"
#include "results/run/run_charts.hpp"
#include "results/run/run_notes.hpp"
#include "results/table/markup.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

// From a shape's name to the id of its section.
using Anchors = std::map<std::string, std::string>;

std::string element(std::string_view tag, std::string_view raw_text) {
  return raw_text.empty() ? "" : fmt::format("<{0}>{1}</{0}>\n", tag, escape_markup(raw_text));
}

std::string link(const Anchors& anchors, const std::string& text) {
  const auto found = anchors.find(text);
  if (found == anchors.end()) return fmt::format("<span>{}</span>", escape_markup(text));
  return fmt::format(R"(<a href="#{}">{}</a>)", found->second, escape_markup(text));
}

std::string list(const std::vector<std::string>& items) {
  std::string out;
  for (const std::string& item : items) out += element("li", item);
  return out.empty() ? "" : fmt::format("<ul class=\"notes\">\n{}</ul>\n", out);
}

std::string cell(std::string_view tag, const Column& column, Tone tone, const std::string& html) {
  constexpr std::array<std::string_view, 4> kTones{"", " good", " bad", " doubtful"};
  const std::string classes =
      fmt::format("{}{}{}", column.left ? " left" : "", column.attached ? " attached" : "",
                  kTones.at(static_cast<std::size_t>(tone)));
  return fmt::format("<{0}{1}>{2}</{0}>", tag,
                     classes.empty() ? "" : fmt::format(R"( class="{}")", trim(classes)), html);
}

std::string table_element(const Table& table, const Anchors& anchors = {}) {
  if (table.rows.empty()) return "";
  std::string out = "<div class=\"table\">\n" + element("h3", table.title);
  out += "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>";
  for (const Column& column : table.columns) {
    out += cell("th", column, Tone::plain, escape_markup(column.heading));
  }
  out += "</tr></thead>\n";
  for (const std::vector<Field>& row : table.rows) {
    out += "<tr>";
    for (std::size_t at = 0; at < row.size(); ++at) {
      out += cell("td", table.columns[at], row[at].tone,
                  at == 0 ? link(anchors, row[at].text) : escape_markup(row[at].text));
    }
    out += "</tr>\n";
  }
  return out + "</table></div>\n" + list(table.notes) + "</div>\n";
}

std::string charts_element(const std::vector<Chart>& charts) {
  std::string out = "<div class=\"charts\">\n";
  for (const Chart& chart : charts) {
    const Drawing drawing = draw(chart, true);
    out += fmt::format(R"(<svg class="chart" role="img" aria-label="{}" viewBox="0 0 {} {}">)"
                       "\n{}</svg>\n",
                       escape_markup(chart.title), kChartWidth, drawing.height, drawing.elements);
  }
  return out + "</div>\n";
}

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
  Table map = summary_table(analysis);
  map.title.clear();
  return fmt::format("<section id=\"map\">\n{}{}{}{}</section>\n", element("h2", shapes.title),
                     table_element(map, anchors), charts_element(section_charts(analysis, shapes)),
                     table_element(reason_summary(analysis), anchors));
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
  Table builds{.columns = {{"executable", true}, {"flags", true}, {"build identity", true}}};
  for (const Executable& it : record.executables) {
    builds.rows.push_back({{it.name}, {shell_join(it.flags)}, {it.identity}});
  }
  return out + table_element(builds) + "</section>\n";
}

std::string body(const Analysis& analysis, const std::string& title) {
  const Record& record = *analysis.record;
  const std::vector<Section> all = sections(analysis);
  std::string out = "<header>\n" + element("h1", title) + list(describe_builds(record));
  const std::string_view alarm = analysis.gate > Gate::clear ? "alarm" : "calm";
  for (const std::string& line : gate_notes(analysis)) {
    out += fmt::format("<p class=\"{}\">{}</p>\n", alarm, escape_markup(line));
  }
  for (const std::string& failure : failures(analysis)) {
    out += fmt::format("<p class=\"alarm\">{}</p>\n", escape_markup(failure));
  }
  Anchors anchors;
  out += "<nav>";
  for (const Section& section : all) {
    const std::string name = section.shape ? record.benchmarks[*section.shape].name : "Jobs";
    anchors[name] = id_of(section);
    if (all.size() > 1) out += link(anchors, name) + '\n';
  }
  out += "<a href=\"#notes\">Notes</a>\n<a href=\"#reproduce\">Command</a></nav>\n</header>\n";

  const Section shapes = overview(analysis, all);
  if (!shapes.rows.empty()) out += map_element(analysis, shapes, anchors);
  for (const Section& section : all) {
    out += section_element(analysis, section, shapes.rows.empty() || !has_one_depth(section));
  }
  out += "<section id=\"notes\">\n<h2>Notes</h2>\n" + list(run_notes(analysis)) + "</section>\n";
  return out + origins_element(record);
}

}  // namespace

std::string render_html(const Analysis& analysis) {
  const std::vector<Benchmark>& benchmarks = analysis.record->benchmarks;
  const std::string title =
      "supercall: " + (benchmarks.size() == 1 ? printable(benchmarks.front().name)
                                              : counted(benchmarks.size(), "benchmark"));
  return fmt::format(
      fmt::runtime(embedded_web("page.html")), fmt::arg("title", escape_markup(title)),
      fmt::arg("chart_style", embedded_web("chart.css")),
      fmt::arg("page_style", embedded_web("page.css")), fmt::arg("body", body(analysis, title)),
      fmt::arg("script", embedded_web("page.js")));
}

}  // namespace supercall
