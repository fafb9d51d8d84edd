#pragma once

#include <string>
#include <vector>

#include "results/history/history.hpp"
#include "results/table/document.hpp"

// What is said about a history.
namespace supercall {

// "+3.1%".
std::string percent_change(double factor);

// "abc1234..def5678", as git takes it, or what else there is to say of the two builds.
std::string revisions_of(const Change& change);

// The gate's answer, then the changes by night, the newest first.
Conclusion conclude(const History& history, const Terminal& terminal);

// Where the history breaks, what it is judged by, and the files that were passed over.
std::vector<std::string> history_notes(const History& history);

// In one line. The history must have a gate.
std::string gate_answer(const History& history);

}  // namespace supercall
