#pragma once

#include <cstdint>
#include <map>
#include <stdexcept>
#include <string>
#include <string_view>

namespace supercall {

using InstructionCounts = std::map<std::string, std::int64_t>;

// The path through some code depends on values, so no count would be exact.
struct Uncountable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The VM instructions that one turn of the calling loop executes, from what listing.rb prints:
//
//   code NAME REQUIRED_ARGUMENTS [LABEL...]   starts a body; it is entered at the nth label when it
//                                             gets n optional arguments. The first is the loop.
//   label LABEL
//   do INSTRUCTION [LABEL | METHOD ARGUMENTS]
//   enter CALLER CALLEE TIMES                 by the bodies' numbers, from 0
//
// Code that enters other methods at one time than at another is listed once for each.
InstructionCounts count_instructions(std::string_view listing);

// "getlocal" for getlocal_WC_0, "send" for opt_send_without_block and opt_plus, and so on.
std::string general_instruction(std::string_view name);

}  // namespace supercall
