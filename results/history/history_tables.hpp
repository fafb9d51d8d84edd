#pragma once

#include <string>

#include "results/history/history.hpp"
#include "results/table/document.hpp"

namespace supercall {

// For people: each cell over time, the changes, and the conclusion.
Document history_document(const History& history, const Terminal& terminal = {});

// Long form: a row for each night of one cell.
Table history_rows(const History& history, const Timeline& timeline);

// A chart for each cell, those that changed first.
std::string render_svg(const History& history);
// Those, with the document.
std::string render_html(const History& history);

}  // namespace supercall
