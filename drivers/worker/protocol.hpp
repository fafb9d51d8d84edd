#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "drivers/worker/requests.hpp"

// What goes over a worker's pipes. A request is a line on its stdin:
//
//   request                                           answer
//   time gc|nogc (DEPTH REPEATS LEAD TURNS CALLS)...  times COMPILATION HEAP_SLOTS (; TIMING)...
//   watch gc|nogc DEPTH CALLS LENGTH WINDOW           watched OTHERS RESIDENT SIZE... (; TIMING)...
//   check (DEPTH FRAMES)...                           checked JIT (DEPTH FRAMES|wrong)...
//   eval HEX                                          value HEX | raised HEX
//   restart                                           restarting
//
// A TIMING is `raised HEX`, `left WORD`, or the numbers of a Timing in their order. A new process
// first says
//
//   hello PID JIT exec|respawn gc|nogc BOOT_ID PID_NAMESPACE | raised HEX
//
// An answer is a line "@supercall N ANSWER ." on stdout, where N counts the process's answers, so
// that other output, or half an answer, is never taken for one. The parsers throw MeasureError.
namespace supercall {

std::string encode(const Request& request);
Reply decode(const Request& request, std::string_view answer);
Hello parse_hello(std::string_view answer);

constexpr std::string_view kRestartRequest = "restart\n";
constexpr std::string_view kRestarting = "restarting";

// "N ANSWER ." if the line is meant as an answer.
std::optional<std::string_view> frame_of(std::string_view line);
// ANSWER, if the frame is whole and is the process's `number`th.
std::string unframe(std::string_view frame, int number);

// The worker's side, for the native floor. It is asked only to time and to check, and has nothing
// to find wrong.
std::string frame(int number, std::string_view answer);
std::string hello_answer(const Hello& hello);
std::string answer_to(std::string_view request, const Hello& hello,
                      const std::function<Timing(const Order&)>& run);

}  // namespace supercall
