#include "drivers/measure/warm_up.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "drivers/calibrate/choices.hpp"
#include "drivers/calibrate/replay.hpp"
#include "results/text/text.hpp"

namespace supercall {
namespace {

// Keeps a reply well within the longest line that is read.
constexpr std::size_t kOrdersPerRequest = 4096;

void skip(Process& process, const Loop& loop, std::int64_t until) {
  const std::vector<Order> orders = skip_orders(loop.depth, loop.recipe, until - loop.calls);
  for (std::span rest(orders); !rest.empty();) {
    const std::span some = rest.first(std::min(rest.size(), kOrdersPerRequest));
    rest = rest.subspan(some.size());
    process.time({some.begin(), some.end()}, loop.recipe.gc_off, {}, loop.recipe.skip_ns);
  }
}

void warm_by_recipe(Process& process) {
  std::vector<Order> orders;
  for (Loop* loop : process.live_loops()) {
    if (loop->calls < loop->recipe.cold_calls)
      orders.push_back({.depth = loop->depth, .calls = loop->recipe.cold_calls});
    orders.push_back(warm_order(loop->depth, loop->recipe, loop->recipe.warm_repeats));
    loop->warmed += loop->recipe.warm_repeats;
  }
  process.time(std::move(orders), false, {}, process.loops.front().recipe.skip_ns);
}

}  // namespace

void prove(Process& process, std::function<void()> then) {
  const std::vector<Loop*> loops = process.live_loops();
  if (!process.has_jit() || loops.empty()) return;
  std::vector<Order> orders = readings(kInterpretedLoop, 0, kProofTurns);
  for (const Loop* loop : loops)
    std::ranges::copy(readings(process.group->workload->proof_loop(loop->depth), 0, kProofTurns),
                      std::back_inserter(orders));
  process.time(std::move(orders), false,
               [&process, loops, then = std::move(then)](const Timings& reply) {
                 const auto turn_ns = [&](std::size_t nth) {
                   return empty_turn_ns(
                       std::span(reply.timings).subspan(nth * kReadings, kReadings), kProofTurns);
                 };
                 process.interpreted.add(turn_ns(0));
                 for (std::size_t at = 0; at < loops.size(); ++at)
                   loops[at]->compiled = process.interpreted.rules_out(turn_ns(at + 1));
                 if (then) then();
               });
}

void warm_until_compiled(Process& process, Clock::duration allowance) {
  bool warming = false;
  for (Loop* loop : process.live_loops()) {
    Recipe& recipe = loop->recipe;
    if (!process.has_jit() || loop->compiled || recipe.never_compiles) continue;
    // A repeat is two entries, of which one has the calls.
    const std::int64_t repeats =
        std::max(loop->warmed, kWarmEntries / std::min<std::int64_t>(2, recipe.warm_calls));
    const std::chrono::duration<double, std::nano> in_all(
        static_cast<double>((loop->warmed + repeats) * recipe.warm_calls) * recipe.call_ns);
    recipe.never_compiles = loop->warmed >= kMostWarmRepeats || in_all > allowance;
    if (recipe.never_compiles) continue;
    process.time({warm_order(loop->depth, recipe, repeats)}, false);
    loop->warmed += repeats;
    warming = true;
  }
  if (warming) prove(process, [&process, allowance] { warm_until_compiled(process, allowance); });
}

void make_room(Process& process, std::optional<double> phase) {
  std::set<int> sizes;
  for (const Loop& loop : process.loops)
    sizes.insert(loop.recipe.object_sizes.begin(), loop.recipe.object_sizes.end());
  if (sizes.empty()) return;
  process.post(MakeRoom{{sizes.begin(), sizes.end()}, phase}, 0, nullptr,
               [&process](std::int64_t bytes) {
                 for (Loop& loop : process.loops)
                   loop.recipe.heap_bytes = loop.recipe.object_sizes.empty() ? 0 : bytes;
               });
}

void replay(Process& process, double phase, Clock::duration allowance, bool can_prove) {
  if (process.loops.front().recipe.once) return;
  make_room(process, process.group->workload->known_steady() ? std::optional(phase) : std::nullopt);
  warm_by_recipe(process);
  for (const Loop* loop : process.live_loops()) {
    const Recipe& recipe = loop->recipe;
    if (!recipe.witness) continue;
    skip(process, *loop,
         std::max(recipe.skip, loop->calls) +
             static_cast<std::int64_t>(phase * static_cast<double>(recipe.span())));
  }
  // The skip may have invalidated the loop, and entered it too seldom since.
  if (can_prove) {
    prove(process, [&process, allowance] { warm_until_compiled(process, allowance); });
  } else {
    warm_by_recipe(process);
  }
}

void identify_libraries(Process& process) {
  std::string& libraries = process.cell_of(process.loops.front()).libraries;
  if (process.group->workload->known_steady() || process.runtime->executable.identity.empty() ||
      !libraries.empty())
    return;
  process.post(IdentifyLibraries{}, 0, nullptr,
               [&libraries](std::string& digest) { libraries = std::move(digest); });
}

void finish(std::span<Process> processes, bool with_chains) {
  for (Process& process : processes) {
    const Workload& workload = *process.group->workload;
    // Our own code switches no JIT on.
    if (workload.known_steady() && !with_chains) continue;
    Check check;
    for (const Loop* loop : process.live_loops()) {
      if (with_chains && !workload.is_job())
        check.frames[loop->depth] = workload.frames(loop->depth);
    }
    process.post(std::move(check), 0, nullptr, [&process](Checked& checked) {
      process.check_jit(checked.jit);
      for (Loop* loop : process.live_loops()) loop->failure = checked.faults[loop->depth];
      for (const auto& [depth, frames] : checked.frames) {
        if (frames < depth)
          add_note(process.notes,
                   "its call enters fewer Ruby methods than it has levels; does `level` define "
                   "what `call` calls?");
      }
    });
  }
  Process::await(processes);
  for (Process& process : processes) {
    if (!process.alive() || process.group->workload->job.teardown.empty()) continue;
    try {
      process.worker->ask(TearDown{});
    } catch (const MeasureError& error) {
      add_note(process.notes, fmt::format("its teardown {}", split(error.what(), '\n').front()));
    }
  }
}

}  // namespace supercall
