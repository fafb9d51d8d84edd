#pragma once

#include <random>
#include <span>
#include <string>
#include <vector>

#include "drivers/measure/round.hpp"

// Jobs that cannot be warmed, timed as benchmark-driver times them: the first calls of a fresh
// process that has the machine to itself.
namespace supercall {

// Gives each of a job's runnable cells that recipe, and the reason if the job did not ask for it.
void time_once(const Group& group, std::int64_t calls, const std::string& reason = "");

bool is_timed_once(const Group& group);

// One round. Its processes run from start to end one after another, in a random order.
std::vector<Outcome> run_single_calls(const Rounds& rounds, std::span<const Group> groups,
                                      Lineup& lineup, std::mt19937_64& random);

}  // namespace supercall
