#pragma once

#include <string>
#include <vector>

#include "results/diff/counter_diff.hpp"
#include "results/table/document.hpp"

// What `diff` prints.
namespace supercall {

// One for each benchmark and baseline, so that no column mixes baselines.
std::vector<Table> timing_tables(const Survey& survey);

// One for each baseline, unless none of its builds has a figure.
std::vector<Table> memory_tables(const Survey& survey);

// What is missing, odd or not compared.
std::vector<std::string> diff_notes(const Survey& survey, const CounterFilter& filter);

// All of it, for people.
Document diff_document(const Survey& survey, const CounterFilter& filter);

// Long form: a row for each counter and each build that is not its baseline.
Table counter_rows(const Survey& survey, const std::vector<CounterSection>& sections);

// The fraction 0.25 as "+25.0%"; nothing is "".
std::string format_change(std::optional<double> change);

// "1,234", "12.3 ms", "4.56 MiB" or "99.5%"; nothing is "n/a".
std::string format_counter(std::optional<double> value, CounterUnit unit);

}  // namespace supercall
