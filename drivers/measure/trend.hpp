#pragma once

#include <cstdint>

namespace supercall {

// How the cost of a job's call moves as a process makes more of them: a script can fill a cache,
// empty a pool or add to a list that it walks.
class Trend {
 public:
  explicit Trend(double first_ns = 0) : first_ns_(first_ns), last_ns_(first_ns) {}

  // A reading of several times as many calls as the one before. Throws MeasureError once the cost
  // has risen for so long that it cannot be followed further.
  void accept(double ns, std::int64_t calls);

  [[nodiscard]] double first_ns() const { return first_ns_; }
  [[nodiscard]] bool has_fallen() const;
  // A script with an occasional slow call rises once, and one that goes in cycles levels off.
  [[nodiscard]] bool is_rising() const { return rises_ >= 2; }

 private:
  double first_ns_;
  double last_ns_;
  int rises_ = 0;
};

}  // namespace supercall
