#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "results/table/chart.hpp"
#include "results/table/document.hpp"

// The pieces of an HTML page. They take raw text, and give nothing for nothing.
namespace supercall {

// From a row's label to the id that it links to.
using Anchors = std::map<std::string, std::string>;

std::string element(std::string_view tag, std::string_view raw_text);
std::string link_element(const Anchors& anchors, const std::string& text);
std::string list_element(const std::vector<std::string>& items);
std::string conclusion_element(const Conclusion& conclusion);
std::string table_element(const Table& table, const Anchors& anchors = {});
std::string charts_element(const std::vector<Chart>& charts);

// One file that loads nothing. `body` is HTML.
std::string whole_page(const std::string& title, const std::string& body);

}  // namespace supercall
