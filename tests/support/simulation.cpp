#include "tests/support/simulation.hpp"

#include <cmath>
#include <deque>
#include <random>

#include "drivers/measure/sweep.hpp"
#include "results/run/run_notes.hpp"

namespace supercall::testing {
namespace {

constexpr double kInterpretedTurnNs = 8;
constexpr double kCompiledTurnNs = 1;
constexpr double kClockNs = 30;
constexpr double kPaceNs = 2'500;
// A rival's script is this, and the factor on its cost.
constexpr std::string_view kRivalMark = "costs times ";

struct World {
  const Simulation* simulation = nullptr;
  std::mt19937_64 random;
  double now_ns = 0;

  double noise(double deviation) {
    return std::exp(deviation * std::normal_distribution()(random));
  }
};

// Each has a CPU to itself, and a time of its own that the world catches up with at each reply.
class SimulatedWorker : public Worker {
 public:
  SimulatedWorker(World& world, const Model& model, int& started)
      : world_(&world), model_(&model), started_(&started) {}

  void load(std::string_view program) override {
    const std::size_t mark = program.find(kRivalMark);
    factor_ = mark == std::string_view::npos
                  ? 1
                  : std::stod(std::string(program.substr(mark + kRivalMark.size(), 8)));
    process_ = (*started_)++;
    speed_ = world_->noise(model_->between_processes);
    loops_.clear();
    busy_ns_ = model_->start_ns(process_);
    now_ns_ = world_->now_ns + busy_ns_;
  }

  void send(Request request) override {
    const double start = now_ns_ = std::max(now_ns_, world_->now_ns);
    Reply reply = std::visit([this](const auto& it) { return Reply(answer(it)); }, request);
    busy_ns_ += now_ns_ - start;
    replies_.emplace_back(std::move(reply), now_ns_);
  }

  Reply receive(Clock::duration /*expected*/) override {
    auto [reply, ready_ns] = std::move(replies_.front());
    replies_.pop_front();
    world_->now_ns = std::max(world_->now_ns, ready_ns);
    return reply;
  }

  const Hello& hello() override { return hello_; }
  [[nodiscard]] Clock::duration busy() const override {
    return std::chrono::nanoseconds(std::llround(busy_ns_));
  }

 private:
  struct State {
    double calls = 0;
    std::int64_t entries = 0;
  };

  [[nodiscard]] double slowness() const { return world_->simulation->slowness(now_ns_ / 1e9); }

  std::int64_t enter(int depth, std::int64_t calls, std::int64_t turns, Timing& timing) {
    State& loop = loops_[depth];
    const bool compiled = depth != kInterpretedLoop && model_->compiled_at &&
                          ++loop.entries >= model_->compiled_at &&
                          !model_->invalidated(loop.calls, process_);
    const double before = loop.calls;
    loop.calls += static_cast<double>(calls);
    double ns = factor_ *
                (model_->total_ns(loop.calls, process_) - model_->total_ns(before, process_)) /
                (compiled ? model_->speedup : 1);
    if (const auto cycle = static_cast<double>(model_->calls_per_collection); cycle > 0) {
      const double collections = std::floor(heap_phase_ + (loop.calls / cycle)) -
                                 std::floor(heap_phase_ + (before / cycle));
      ns += collections * model_->collection_ns;
      timing.objects += calls;
      timing.collections += std::llround(collections);
      timing.gc_ns = timing.gc_ns.value_or(0) + std::llround(collections * model_->collection_ns);
    }
    ns += kClockNs +
          (static_cast<double>(calls + turns) * (compiled ? kCompiledTurnNs : kInterpretedTurnNs));
    ns *= speed_ * world_->noise(model_->between_orders) *
          std::pow(slowness(), world_->simulation->sensitivity);
    now_ns_ += ns;
    return std::llround(ns);
  }

  Timing run(const Order& order) {
    Timing timing{.calls = order.calls};
    for (std::int64_t repeat = 0; repeat < order.repeats; ++repeat) {
      timing.empty_ns = enter(order.depth, order.lead, order.turns, timing);
      timing.call_ns = enter(order.depth, order.lead + order.calls, 0, timing);
    }
    if (model_->waits) timing.idle_ns = timing.call_ns;
    timing.pace_ns = std::llround(kPaceNs * slowness());
    return timing;
  }

  Timings answer(const Time& request) {
    Timings reply;
    for (const Order& order : request.orders) reply.timings.push_back(run(order));
    return reply;
  }

  Watched answer(const Watch& request) {
    Watched reply;
    if (model_->calls_per_collection > 0) reply.object_sizes = {40};
    const double stop = now_ns_ + static_cast<double>(request.length.count());
    for (std::int64_t calls = request.calls; now_ns_ < stop;) {
      const std::int64_t took =
          reply.windows.emplace_back(run({.depth = request.depth, .calls = calls})).net_ns();
      if (took + (took / calls) < request.window.count()) calls += (calls / 8) + 1;
      if (took > 2 * request.window.count()) calls = (calls + 1) / 2;
    }
    return reply;
  }

  std::int64_t answer(const MakeRoom& request) {
    heap_phase_ = request.phase.value_or(0);
    return 1 << 20;
  }
  static Done answer(const HoldCollector& /*request*/) { return {}; }
  Checked answer(const Check& /*request*/) { return {hello_.jit}; }
  static Done answer(const auto& /*request*/) { throw std::logic_error("not simulated"); }

  World* world_;
  const Model* model_;
  int* started_;
  Hello hello_{.jit = model_->compiled_at ? "yjit" : kNoJit};
  int process_ = 0;
  double speed_ = 1;
  double factor_ = 1;
  double heap_phase_ = 0;
  double now_ns_ = 0;
  double busy_ns_ = 0;
  std::map<int, State> loops_;
  std::deque<std::pair<Reply, double>> replies_;
};

}  // namespace

std::function<double(double, int)> steady(double ns) {
  return [ns](double calls, int) { return ns * calls; };
}

SimulatedRun::SimulatedRun(const Simulation& simulation) {
  World world{&simulation, std::mt19937_64(simulation.seed)};
  std::deque<int> started;
  Lineup lineup;
  for (const Model& model : simulation.models) {
    Runtime& runtime = lineup.runtimes.emplace_back();
    runtime.jit = model.compiled_at ? find_jit("yjit") : nullptr;
    runtime.executable = {
        .name = model.name, .build = model.name, .mode = model.compiled_at ? "yjit" : kNoJit};
    runtime.connect = [&world, &model, count = &started.emplace_back()](const Launch&,
                                                                        const WorkerOptions&) {
      return std::make_unique<SimulatedWorker>(world, model, *count);
    };
  }
  Plan plan{
      .workloads = {simulation.depths.empty()
                        ? Workload::of(Job{.name = "job", .loop_count = simulation.loop_count})
                        : Workload::of(catalogue().front())},
      .depths = simulation.depths,
      .seed = simulation.seed,
      .max_time = simulation.max_time};
  for (const double factor : simulation.rivals) {
    plan.workloads.push_back(
        Workload::of(Job{.name = "rival " + std::to_string(plan.workloads.size()),
                         .script = std::string(kRivalMark) + std::to_string(factor),
                         .loop_count = simulation.loop_count}));
    plan.workloads.back().versus = "job";
  }
  record.precision = simulation.precision;
  record.fail_if_slower = simulation.fail_if_slower;
  const auto now = [&] {
    return Clock::time_point(std::chrono::nanoseconds(std::llround(world.now_ns)));
  };
  const std::vector<Group> groups = lay_out(plan, lineup, record);
  sweep(plan, groups, lineup, record, {.cpus = simulation.cpus, .now = now});
  if (simulation.pass != nullptr)
    run_pass(*simulation.pass, {groups, lineup, record, budget_for(plan, record)});
  analysis.emplace(record);
  seconds = world.now_ns / 1e9;
}

const Cost& SimulatedRun::cost(std::size_t executable) const {
  return analysis.value().benchmarks.front().front().costs.at(executable).value();
}

std::string SimulatedRun::notes() const {
  std::string text;
  for (const std::string& note : run_notes(analysis.value())) text += note + '\n';
  return text;
}

}  // namespace supercall::testing
