#include "drivers/calibrate/witness.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <vector>

#include "drivers/calibrate/choices.hpp"
#include "drivers/calibrate/replay.hpp"

namespace supercall {
namespace {

// Spans are tried in steps of this share of the second half: fine enough to fit a period.
constexpr double kSteps = 2048;

bool within(double cost, double right, double tolerance) {
  return std::abs(std::log(cost / right)) <= std::log1p(tolerance);
}

struct Span {
  double calls = 1;
  // The long mean, over whole spans, and the root mean square of their errors as a share of it.
  double cost = 0;
  double scatter = 0;
  // The calls that the long mean is of.
  double whole = 0;
};

// The spans that end in the second half of a series.
class Spans {
 public:
  explicit Spans(const Series& series) {
    const double half = std::max(1.0, std::round(series.calls() - series.position_at(0.5)));
    steps_ = static_cast<std::size_t>(std::min(kSteps, half));
    step_ = half / static_cast<double>(steps_);
    // Counted back from the end, and as far into the first half as the longest span reaches.
    totals_.push_back(0);
    for (double to = series.calls(); to > step_ / 2 && totals_.size() <= steps_ * 3 / 2;
         to -= step_)
      totals_.push_back(totals_.back() + series.cost(to - step_, to));
    call_ns_ = series.raw_cost(series.calls() - half, series.calls());
  }

  [[nodiscard]] double call_ns() const { return call_ns_; }

  [[nodiscard]] Span shortest() const { return of(fewest_steps(kShortestSpanNs)); }

  // How far stretches of about this many calls stray from the long mean, the machine's part
  // included.
  [[nodiscard]] double scatter(double calls) const {
    return of(std::min(most_steps(), static_cast<std::size_t>(whole(calls / step_)))).scatter;
  }

  // The span that gives a precise figure soonest. A longer one costs time in each process, and a
  // more scattered one costs more processes. Periodic work makes a whole number of periods the
  // best.
  [[nodiscard]] Span best(double start_ns, double least_ns) const {
    Span best;
    double least_time = std::numeric_limits<double>::infinity();
    for (std::size_t steps = fewest_steps(least_ns); steps <= most_steps(); ++steps) {
      const double process_ns = start_ns + (2 * static_cast<double>(steps) * step_ * call_ns_);
      const double floor = kBetweenProcesses * kBetweenProcesses;
      if (process_ns * floor >= least_time) break;
      const Span span = of(steps);
      const double time = process_ns * (floor + (span.scatter * span.scatter));
      if (time < least_time) std::tie(least_time, best) = std::pair(time, span);
    }
    return best;
  }

 private:
  // Two must fit, or nothing would show that they are alike.
  [[nodiscard]] std::size_t most_steps() const { return std::max<std::size_t>(1, steps_ / 2); }

  [[nodiscard]] std::size_t fewest_steps(double ns) const {
    return std::min(most_steps(), static_cast<std::size_t>(std::ceil(ns / call_ns_ / step_)));
  }

  [[nodiscard]] Span of(std::size_t steps) const {
    const std::size_t covered = steps_ - (steps_ % steps);
    const double mean = totals_[covered] / static_cast<double>(covered);
    const std::size_t count = std::min(steps_, totals_.size() - steps);
    double squares = 0;
    for (std::size_t at = 0; at < count; ++at) {
      const double error =
          ((totals_[at + steps] - totals_[at]) / static_cast<double>(steps) / mean) - 1;
      squares += error * error;
    }
    return {static_cast<double>(steps) * step_, mean,
            std::sqrt(squares / static_cast<double>(count)), static_cast<double>(covered) * step_};
  }

  std::size_t steps_ = 1;
  double step_ = 1;
  double call_ns_ = 0;
  std::vector<double> totals_;
};

// So many times as far as `position`, in calls or in time, whichever comes first.
double further(const Series& series, double position, double times) {
  const double share = series.ns_until(position) / series.ns_until(series.calls());
  return std::min(times * position, series.position_at(std::min(1.0, times * share)));
}

// Twice what it took to settle, which also leaves the end of a slow decay behind.
double skip_after(const Series& series, double settled, double call_ns) {
  return std::max(further(series, settled, 2), kShortestSpanNs / call_ns);
}

// The first position from which the loop costs what it does in the long run: just afterwards, where
// the processes will be timed, and on the whole. Looking for the last disturbance instead would
// mostly find the machine's.
double settling_point(const Series& series, const Spans& spans, const Span& span,
                      double least_change) {
  const double end = series.calls();
  const double half = end - span.whole;
  const double shortest = span.calls * std::ceil(span.whole / 16 / span.calls);
  const double least = least_change + (kResolutionNs / spans.call_ns());
  const double noisy = std::max(least, kDeviations * spans.scatter(shortest));
  const double pace = series.pace(half, end);
  // Over whole spans, as many as fit.
  const auto matches = [&](double from, double calls, double tolerance) {
    const double count =
        std::min(std::ceil(calls / span.calls), std::floor((end - from) / span.calls));
    if (count < 1) return true;
    const double to = from + (count * span.calls);
    return within(series.cost(from, to), span.cost,
                  tolerance + (kPaceError * std::abs(std::log(series.pace(from, to) / pace))));
  };
  double at = 0;
  while (at < half) {
    const double stretch = std::max(at, shortest);
    // Every process times the same few spans, so their scatter is no excuse there.
    if (matches(at, stretch, noisy) && matches(at + stretch, stretch, noisy) &&
        matches(at, half - at, noisy) &&
        matches(skip_after(series, at, spans.call_ns()), 2 * span.calls, least)) {
      return at;
    }
    at = std::floor(further(series, at, 1.1)) + 1;
  }
  return half;
}

// Whether its last moments are like none before. A mean would hide a change that has just begun.
bool ends_anew(const Series& series, double call_ns) {
  constexpr int kMoments = 64;
  const auto moment = [&](int nth) {
    return series.cost(series.position_at(static_cast<double>(nth) / kMoments),
                       series.position_at(static_cast<double>(nth + 1) / kMoments));
  };
  std::vector<double> earlier;
  for (int nth = kMoments / 4; nth < kMoments * 3 / 4; ++nth) earlier.push_back(moment(nth));
  const auto [least, most] = std::ranges::minmax(earlier);
  const double last = moment(kMoments - 1);
  return !within(last, std::clamp(last, least, most), kSameCost + (kResolutionNs / call_ns));
}

bool drifts(const Series& series, double from) {
  const double first = series.ns_until(from) / series.ns_until(series.calls());
  const auto quarter = [&](int nth) {
    return series.cost(series.position_at(std::lerp(first, 1.0, nth / 4.0)),
                       series.position_at(std::lerp(first, 1.0, (nth + 1) / 4.0)));
  };
  int rises = 0;
  for (int nth = 0; nth < 3; ++nth) {
    if (!within(quarter(nth + 1), quarter(nth), kDriftPerQuarter))
      rises += quarter(nth + 1) > quarter(nth) ? 1 : -1;
  }
  return std::abs(rises) == 3;
}

}  // namespace

Testimony examine(const Series& series, double start_ns, std::size_t attempt) {
  const double end = series.calls();
  const double whole_ns = series.ns_until(end);
  const double share = kSkippedShares.at(attempt);
  const Spans spans(series);
  const double least_ns = std::max(kShortestSpanNs, share * whole_ns / 2);
  const Span span = spans.best(start_ns, least_ns);
  const bool alike = span.scatter <= kSameCost + (kResolutionNs / spans.call_ns());
  const double settled = settling_point(series, spans, span, kSameCost);
  const double skip =
      std::max(skip_after(series, settled, spans.call_ns()), series.position_at(share));

  // Far beyond what the machine does unseen.
  constexpr double kLarge = 5 * kSameCost;
  const double large_changes = settling_point(series, spans, span, kLarge);
  const double slow_calls = spans.shortest().scatter > kLarge ? span.calls : 0;
  return {.skip = skip,
          // Where the skip is long, a longer span costs little. Where spans differ, only the
          // longest will do.
          .span = spans.best(start_ns + series.ns_until(skip), alike ? least_ns : whole_ns).calls,
          .settled = series.ns_until(settled) <= whole_ns / 4 && !drifts(series, settled),
          .even = alike && !ends_anew(series, spans.call_ns()),
          .large_changes = large_changes,
          .reach = std::max(further(series, large_changes, 2), 2 * slow_calls),
          .witness = {whole(end), series.raw_cost(end - span.whole, end),
                      series.pace(end - span.whole, end)}};
}

void follow(Recipe& recipe, const Testimony& testimony, const Series& series,
            std::int64_t calls_before) {
  recipe.witness = testimony.witness;
  const double before_ns = static_cast<double>(calls_before) * recipe.call_ns;
  recipe.call_ns = testimony.witness.call_ns;
  recipe.skip = calls_before + whole(testimony.skip);
  recipe.skip_ns = before_ns + series.ns_until(testimony.skip);
  set_span(recipe, testimony.span);
}

void align(std::span<Recipe* const> recipes) {
  std::vector<Recipe> own;
  for (const Recipe* recipe : recipes) own.push_back(*recipe);
  for (Recipe* recipe : recipes) {
    for (const Recipe& other : own) {
      // So no executable takes more than twice as long as another does anyway.
      if (!within(other.call_ns, recipe->call_ns, 1)) continue;
      if (other.skip > recipe->skip) {
        recipe->skip_ns += static_cast<double>(other.skip - recipe->skip) * recipe->call_ns;
        recipe->skip = other.skip;
      }
      if (other.span() > recipe->span())
        std::tie(recipe->window, recipe->windows) = std::pair(other.window, other.windows);
    }
  }
}

bool agrees(const Witness& witness, const Cost& cost) {
  const std::vector<double> logarithms = values_of(cost.processes, [](const ProcessCost& it) {
    return std::log(std::max(it.ns + it.empty_ns, kResolutionNs));
  });
  const Location mean = plain_mean(logarithms);
  const double difference = mean.centre - std::log(std::max(witness.call_ns, kResolutionNs));
  // A slower machine slows a loop by anything up to the change in its pace.
  const double slower = std::log(
      plain_mean(values_of(cost.processes, &ProcessCost::pace_ns)).centre / witness.pace_ns);
  const double unexplained =
      difference - std::clamp(difference, std::min(slower, 0.0), std::max(slower, 0.0));
  // The witness is one process, and can lie as far out as the others do.
  const double deviation = mean.standard_error * std::sqrt(static_cast<double>(logarithms.size()));
  return std::abs(unexplained) <=
         std::max(std::log1p(kSameCost + (kResolutionNs / witness.call_ns)),
                  kDeviations * deviation);
}

}  // namespace supercall
