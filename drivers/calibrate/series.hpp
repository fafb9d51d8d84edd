#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "drivers/worker/requests.hpp"

namespace supercall {

// A witness's consecutive windows, as time against the count of calls. Positions are counts of
// calls from its start, and a window's time is spread evenly over its calls.
class Series {
 public:
  // At least one.
  explicit Series(std::span<const Timing> windows);

  [[nodiscard]] double calls() const { return calls_.back(); }
  // The time up to a position, as it was taken.
  [[nodiscard]] double ns_until(double position) const;
  // The position at that share of the whole time.
  [[nodiscard]] double position_at(double share) const;

  // What a call cost between two positions, with the machine's changes of speed taken out as far as
  // its pace shows them. Good for comparing one stretch with another.
  [[nodiscard]] double cost(double from, double to) const;
  // The same as it was taken, and the machine's mean pace meanwhile.
  [[nodiscard]] double raw_cost(double from, double to) const;
  [[nodiscard]] double pace(double from, double to) const;

 private:
  // Each holds the total before each window, and after the last.
  std::vector<double> calls_{0};
  std::vector<double> ns_{0};
  std::vector<double> even_ns_{0};
  std::vector<double> paced_ns_{0};
};

}  // namespace supercall
