#pragma once

#include <chrono>
#include <functional>

#include "drivers/process/errors.hpp"

namespace boost::asio {
class io_context;
}  // namespace boost::asio

// The program's one event loop. While anything waits, every child's pipes are served.
namespace supercall {

using Clock = std::chrono::steady_clock;

boost::asio::io_context& event_loop();

// Serves the children until `done()`, and returns false if the deadline comes first. Throws
// Interrupted, once for each signal.
bool wait_until(const std::function<bool()>& done, Clock::time_point deadline);

// For tidying up: the same, but a signal only ends the wait.
void linger_until(const std::function<bool()>& done, Clock::time_point deadline) noexcept;

// The same, but only a new signal ends the wait. One that was pending stays so.
void insist_until(const std::function<bool()>& done, Clock::time_point deadline) noexcept;

// Called a few times a second during long waits. An empty function stops that.
void while_waiting(std::function<void()> tick);

}  // namespace supercall
