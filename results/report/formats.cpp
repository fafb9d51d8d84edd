#include "results/report/formats.hpp"

#include <array>

#include "results/report/gbench.hpp"
#include "results/report/pages.hpp"
#include "results/report/run_data.hpp"
#include "results/report/run_tables.hpp"

namespace supercall {
namespace {

std::string table(const Analysis& analysis, const Terminal& terminal) {
  return render_terminal(run_document(analysis), terminal);
}

std::string markdown(const Analysis& analysis) { return render_markdown(run_document(analysis)); }

std::string csv(const Analysis& analysis) { return render_csv(cell_table(analysis)); }

template <std::string (*render)(const Analysis&)>
std::string anywhere(const Analysis& analysis, const Terminal& /*terminal*/) {
  return render(analysis);
}

constexpr std::array kFormats{
    Format{"table", "", table},
    Format{"markdown", ".md", anywhere<markdown>},
    Format{"csv", ".csv", anywhere<csv>},
    Format{"json", ".json", anywhere<render_record>, true},
    Format{"gbench", "", anywhere<render_gbench>},
    Format{"", ".svg", anywhere<render_svg>},
    Format{"", ".html", anywhere<render_html>, true},
};

}  // namespace

std::span<const Format> run_formats() { return kFormats; }

}  // namespace supercall
