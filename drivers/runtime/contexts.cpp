#include "drivers/runtime/contexts.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "results/model/input_error.hpp"
#include "results/text/names.hpp"

namespace supercall {
namespace {

using Build = std::vector<const Runtime*>;

// Each once, in their order.
std::vector<Context> contexts_of(std::span<const Workload> workloads, std::size_t builds) {
  Job all;
  for (const Workload& workload : workloads) {
    for (const Context& context : workload.job.contexts) {
      if (!all.has(context)) all.contexts.push_back(context);
      if (all.contexts.size() * builds > kMaxRubies)
        throw InputError(fmt::format("contexts times Rubies are over the limit of {}", kMaxRubies));
    }
  }
  return all.contexts;
}

std::vector<Build> builds_of(const Lineup& lineup) {
  std::vector<Build> builds;
  for (const Runtime& runtime : lineup.runtimes) {
    if (builds.empty() || builds.back().front()->executable.build != runtime.executable.build)
      builds.emplace_back();
    builds.back().push_back(&runtime);
  }
  return builds;
}

// What a context does to a Ruby.
struct Effect {
  // The JIT that it switches on in an interpreter.
  const Jit* jit = nullptr;
  std::string failure;
};

Effect effect_of(const Context& context, const Runtime& runtime) {
  if (!runtime.failure.empty()) return {};
  const std::unique_ptr<Worker> worker = runtime.connect(runtime.launch, runtime.options);
  try {
    worker->load(worker_program(Workload::of(Job{.file = context.file}), {}, context));
    const Jit* jit = find_jit(worker->hello().jit);
    return {jit == runtime.jit ? nullptr : jit};
  } catch (const MeasureError& error) {
    return {.failure = fmt::format("its context {}", error.what())};
  }
}

Runtime in_context(const Runtime& plain, const Context& context, const Effect& effect,
                   const std::string& build) {
  Runtime runtime{plain.executable, plain.launch, plain.options, plain.version,
                  plain.jit,        context,      plain.failure, plain.connect};
  Executable& executable = runtime.executable;
  if (runtime.failure.empty()) runtime.failure = effect.failure;
  if (effect.jit != nullptr) {
    runtime.jit = effect.jit;
    executable.mode = effect.jit->name;
  }
  executable.name = executable.name == executable.build ? build : build + '/' + executable.mode;
  executable.build = build;
  runtime.options.label = executable.name;
  return runtime;
}

}  // namespace

void add_contexts(Lineup& lineup, std::span<const Workload> workloads) {
  const std::vector<Build> builds = builds_of(lineup);
  const std::vector<Context> contexts = contexts_of(workloads, builds.size());
  const bool keeps_plain =
      std::ranges::any_of(workloads, [](const Workload& it) { return it.job.contexts.empty(); });
  UniqueNames names;
  for (const Runtime& runtime : lineup.runtimes) {
    if (keeps_plain) names.claim(runtime.executable.name);
  }
  std::vector<Runtime> added;
  std::vector<Runtime> broken;
  for (const Context& context : contexts) {
    const std::string name = names.claim(context.name);
    for (Build build : builds) {
      const Effect effect = effect_of(context, *build.front());
      if (effect.jit != nullptr) build.resize(1);
      // A gem that is not installed must not take the baseline from the other contexts.
      std::vector<Runtime>& list = effect.failure.empty() || builds.size() > 1 ? added : broken;
      for (const Runtime* plain : build) {
        list.push_back(
            in_context(*plain, context, effect,
                       builds.size() == 1 ? name : plain->executable.build + '/' + name));
        list.back().executable.context = name;
      }
    }
  }
  if (!keeps_plain) lineup.runtimes.clear();
  std::ranges::move(added, std::back_inserter(lineup.runtimes));
  std::ranges::move(broken, std::back_inserter(lineup.runtimes));
}

}  // namespace supercall
