#include "results/table/page.hpp"

#include <fmt/format.h>

#include <array>
#include <boost/algorithm/string/replace.hpp>

#include "results/table/markup.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

std::string tagged(std::string_view tag, std::string classes, Tone tone, const std::string& html) {
  constexpr std::array<std::string_view, 4> kTones{"", " good", " bad", " doubtful"};
  classes += kTones.at(static_cast<std::size_t>(tone));
  return fmt::format("<{0}{1}>{2}</{0}>", tag,
                     classes.empty() ? "" : fmt::format(R"( class="{}")", trim(classes)), html);
}

std::string cell(std::string_view tag, const Column& column, Tone tone, const std::string& html) {
  return tagged(tag,
                fmt::format("{}{}", column.left ? " left" : "", column.attached ? " attached" : ""),
                tone, html);
}

// A name can wrap at its slashes, and a unit cannot.
std::string heading_html(const std::string& text) {
  constexpr std::size_t kLongestUnit = std::string_view("ns/call").size();
  std::string html;
  for (const std::string_view word : words(text)) {
    html += html.empty() ? "" : " ";
    html += boost::replace_all_copy(escape_markup(word), "/",
                                    word.size() > kLongestUnit ? "/<wbr>" : "/");
  }
  return html;
}

// Where a table is tight, an interval goes under its figure, whole.
std::string field_html(const Column& column, std::string_view text) {
  const std::size_t interval = column.left ? std::string_view::npos : text.find(" [");
  if (interval == std::string_view::npos) return escape_markup(text);
  return fmt::format(R"(<span class="estimate">{} <span>{}</span></span>)",
                     escape_markup(text.substr(0, interval)),
                     escape_markup(text.substr(interval + 1)));
}

}  // namespace

std::string element(std::string_view tag, std::string_view raw_text) {
  return raw_text.empty() ? "" : fmt::format("<{0}>{1}</{0}>\n", tag, escape_markup(raw_text));
}

std::string link_element(const Anchors& anchors, const std::string& text) {
  const auto found = anchors.find(text);
  if (found == anchors.end()) return fmt::format("<span>{}</span>", escape_markup(text));
  return fmt::format(R"(<a href="#{}">{}</a>)", found->second, escape_markup(text));
}

std::string list_element(const std::vector<std::string>& items) {
  std::string out;
  for (const std::string& item : items) out += element("li", item);
  return out.empty() ? "" : fmt::format("<ul class=\"notes\">\n{}</ul>\n", out);
}

std::string table_element(const Table& table, const Anchors& anchors) {
  if (table.rows.empty()) return "";
  std::string out = "<div class=\"table\">\n" + element("h3", table.title);
  out += "<div class=\"scroll\" tabindex=\"0\"><table>\n<thead><tr>";
  for (const Column& column : table.columns) {
    out += cell("th", column, Tone::plain, heading_html(column.heading));
  }
  out += "</tr></thead>\n";
  for (const std::vector<Field>& row : table.rows) {
    out += "<tr>";
    for (std::size_t at = 0; at < row.size(); ++at) {
      out += cell("td", table.columns[at], row[at].tone,
                  at == 0 ? link_element(anchors, row[at].text)
                          : field_html(table.columns[at], row[at].text));
    }
    out += "</tr>\n";
  }
  return out + "</table></div>\n" + list_element(table.notes) + "</div>\n";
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

std::string conclusion_element(const Conclusion& conclusion) {
  if (conclusion.headline.empty()) return "";
  std::string out = "<section id=\"conclusion\">\n" + element("h2", conclusion.headline) + "<ul>\n";
  for (const Field& line : conclusion.lines)
    out += tagged("li", "", line.tone, escape_markup(printable(line.text))) + '\n';
  return out + "</ul>\n</section>\n";
}

std::string whole_page(const std::string& title, const std::string& body) {
  return fmt::format(fmt::runtime(embedded_web("page.html")),
                     fmt::arg("title", escape_markup(title)),
                     fmt::arg("chart_style", embedded_web("chart.css")),
                     fmt::arg("page_style", embedded_web("page.css")), fmt::arg("body", body),
                     fmt::arg("script", embedded_web("page.js")));
}

}  // namespace supercall
