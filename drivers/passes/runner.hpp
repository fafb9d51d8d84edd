#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "drivers/measure/process.hpp"
#include "drivers/schedule/scheduler.hpp"

// Whatever looks at a warm loop after the timing does so in processes of its own, which are warmed
// by the timing's recipes.
namespace supercall {

// A run whose cells have their recipes.
struct TimedRun {
  const std::vector<Group>& groups;
  Lineup& lineup;
  Record& record;
  Budget budget;
  Log log;
};

// Its functions may throw MeasureError.
class Pass {
 public:
  struct Terms {
    std::string_view name;
    // For each group and executable; one where a start is expensive.
    int processes = 1;
    // The most that one look takes in. They are all of one benchmark on one executable.
    std::size_t together = 1;
    // Whether its flags slow the empty loop, which then cannot show that it is compiled.
    bool spoils_proof = false;
  };

  explicit Pass(const Terms& its_terms) : terms(its_terms) {}
  virtual ~Pass() = default;
  Pass(const Pass&) = delete;
  Pass& operator=(const Pass&) = delete;
  Pass(Pass&&) = delete;
  Pass& operator=(Pass&&) = delete;

  // The workers for the next look; none if it has nothing to see on this executable.
  virtual std::vector<Worker*> workers(Runtime& runtime, std::size_t count);
  virtual void look(std::span<Process> processes) = 0;
  // After a look that went well, once its processes have been finished.
  virtual void done() {}

  Terms terms;
};

// Shows the pass every cell that has a recipe. What fails goes into the record's errors.
void run_pass(Pass& pass, const TimedRun& timed);

}  // namespace supercall
