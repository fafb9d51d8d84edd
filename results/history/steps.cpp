#include "results/history/steps.hpp"

#include <algorithm>
#include <boost/math/special_functions/trigamma.hpp>
#include <cmath>
#include <optional>
#include <utility>

#include "results/stats/comparison.hpp"

namespace supercall {
namespace {

// A place is put to the test if it stands out by this many standard deviations.
constexpr double kCandidate = 3;
// The median distance between two normal values, in standard deviations.
constexpr double kMedianDistance = 0.954;
// Keeps a series of equal values from having no scatter at all.
constexpr double kLeastError = 1e-6;

// Weighted sums over any stretch of a series.
class Sums {
 public:
  Sums(std::span<const Observation> series, const std::vector<double>& weights)
      : origin_(series.front().value), totals_(series.size() + 1) {
    for (std::size_t at = 0; at < series.size(); ++at) {
      const double value = series[at].value - origin_;
      const auto& [weight, sum, squares] = totals_[at];
      totals_[at + 1] = {weight + weights[at], sum + (weights[at] * value),
                         squares + (weights[at] * value * value)};
    }
  }

  [[nodiscard]] double weight(std::size_t from, std::size_t to) const {
    return totals_[to].weight - totals_[from].weight;
  }
  [[nodiscard]] double mean(std::size_t from, std::size_t to) const {
    return origin_ + ((totals_[to].sum - totals_[from].sum) / weight(from, to));
  }
  [[nodiscard]] double residue(std::size_t from, std::size_t to) const {
    const double centre = mean(from, to) - origin_;
    return std::max(
        0.0, totals_[to].squares - totals_[from].squares - (weight(from, to) * centre * centre));
  }
  // The variance of the step at `cut`, in those of one observation.
  [[nodiscard]] double leverage(std::size_t from, std::size_t cut, std::size_t to) const {
    return (1 / weight(from, cut)) + (1 / weight(cut, to));
  }

  // The cut that takes most from the residue, and how much that is.
  [[nodiscard]] std::pair<double, std::size_t> best_cut(std::size_t from, std::size_t to) const {
    std::pair<double, std::size_t> best{-1, from};
    for (std::size_t cut = from + 1; cut < to; ++cut) {
      if (weight(from, cut) <= 0 || weight(cut, to) <= 0) continue;
      const double step = mean(cut, to) - mean(from, cut);
      best = std::max(best, {step * step / leverage(from, cut, to), cut});
    }
    return best;
  }

 private:
  struct Total {
    double weight = 0;
    double sum = 0;
    double squares = 0;
  };
  double origin_;
  std::vector<Total> totals_;
};

double usual_error(std::span<const Observation> series) {
  std::vector<double> errors(series.size());
  std::ranges::transform(series, errors.begin(), &Observation::error);
  return std::max(kLeastError, median(std::move(errors)));
}

// From neighbours, so that steps hardly affect it, and without those known to be far less precise.
double rough_deviation(std::span<const Observation> series, double usual) {
  std::vector<double> distances;
  const Observation* before = nullptr;
  for (const Observation& it : series) {
    if (it.error > kCandidate * usual) continue;
    if (before != nullptr) distances.push_back(std::abs(it.value - before->value));
    before = &it;
  }
  return distances.empty() ? 0 : median(std::move(distances)) / kMedianDistance;
}

// Proposes cuts generously, then drops the weakest until all that are left pass a t-test.
class Finder {
 public:
  Finder(std::span<const Observation> series, double risk, const Scatter& typical)
      : series_(series),
        risk_(risk),
        typical_(typical),
        error_(usual_error(series)),
        deviation_(std::max(error_, rough_deviation(series, error_))),
        weights_(first_weights()),
        sums_(series, weights_) {}

  Steps find() {
    propose(0, series_.size());
    edges_.push_back(series_.size());
    prune();
    set_blips_aside();
    prune();
    Steps found{.last_level = level(edges_.size() - 2), .scatter = scatter()};
    for (std::size_t edge = 1; edge + 1 < edges_.size(); ++edge) {
      const Location step = step_at(edge, noise());
      found.steps.push_back({edges_[edge], step.centre, margin95(step)});
    }
    const Scatter all = noise();
    const Location one{0, std::sqrt(all.variance), all.freedom};
    for (const Step& blip : blips_) {
      if (std::abs(blip.size) > margin(one, tail(false)))
        found.blips.push_back({blip.at, blip.size, margin95(one)});
    }
    return found;
  }

 private:
  // A night that was less precise than the usual scatter counts for less.
  [[nodiscard]] std::vector<double> first_weights() const {
    std::vector<double> weights(series_.size());
    std::ranges::transform(series_, weights.begin(), [&](const Observation& it) {
      return std::pow(deviation_ / std::max(deviation_, it.error), 2);
    });
    return weights;
  }

  // Windows of every size are tried, since a rise and a fall cancel in a long one.
  void propose(std::size_t from, std::size_t to) {
    std::pair<double, std::size_t> best = sums_.best_cut(from, to);
    for (std::size_t half = (to - from + 3) / 4; half >= 2; half = (half + 1) / 2) {
      for (std::size_t start = from; start + half < to; start += half)
        best = std::max(best, sums_.best_cut(start, std::min(to, start + (2 * half))));
    }
    // The very best is always tested, as the deviation of a short series is only a guess.
    const bool is_first = to - from == series_.size();
    if (best.first <= (is_first ? 0 : std::pow(kCandidate * deviation_, 2))) return;
    propose(from, best.second);
    edges_.push_back(best.second);
    propose(best.second, to);
  }

  [[nodiscard]] double level(std::size_t stretch) const {
    return sums_.mean(edges_[stretch], edges_[stretch + 1]);
  }

  [[nodiscard]] Scatter scatter() const {
    double residue = recurring_;
    for (std::size_t edge = 1; edge < edges_.size(); ++edge)
      residue += sums_.residue(edges_[edge - 1], edges_[edge]);
    const auto freedom = static_cast<double>(series_.size() - blips_.size() - (edges_.size() - 1));
    return {std::max(freedom > 0 ? residue / freedom : 0, error_ * error_), freedom};
  }

  // Nights cannot agree better than each is known.
  [[nodiscard]] Scatter noise() const {
    const Scatter own = scatter();
    const double freedom = own.freedom + typical_.freedom;
    if (freedom == 0) return own;
    const double pooled =
        ((own.variance * own.freedom) + (typical_.variance * typical_.freedom)) / freedom;
    return {std::max(pooled, error_ * error_), freedom};
  }

  [[nodiscard]] Location step_at(std::size_t edge, const Scatter& noise) const {
    return {level(edge) - level(edge - 1),
            std::sqrt(noise.variance *
                      sums_.leverage(edges_[edge - 1], edges_[edge], edges_[edge + 1])),
            noise.freedom};
  }

  // A step at either end has one observation to show it, so each gets a third of the risk.
  [[nodiscard]] bool is_at_an_end(std::size_t at) const {
    return at == 1 || at + 1 == series_.size();
  }
  [[nodiscard]] double tail(bool at_an_end) const {
    return risk_ / 6 / (at_an_end ? 1 : static_cast<double>(series_.size()));
  }

  void prune() {
    while (edges_.size() > 2) {
      const Scatter all = noise();
      const Location unit{0, 1, all.freedom};
      const double needed = margin(unit, tail(false));
      const double needed_at_an_end = margin(unit, tail(true));
      std::optional<std::pair<double, std::size_t>> weakest;
      for (std::size_t edge = 1; edge + 1 < edges_.size(); ++edge) {
        const Location step = step_at(edge, all);
        const std::pair strength(std::abs(step.centre) / step.standard_error, edge);
        if (strength.first > (is_at_an_end(edges_[edge]) ? needed_at_an_end : needed) &&
            std::abs(step.centre) > std::log1p(kMinimumEffect))
          continue;
        weakest = std::min(weakest.value_or(strength), strength);
      }
      if (!weakest) return;
      drop(weakest->second);
    }
  }

  // Its neighbours then move to where they fit best.
  void drop(std::size_t edge) {
    edges_.erase(edges_.begin() + static_cast<std::ptrdiff_t>(edge));
    for (const std::size_t it : {edge - 1, edge}) {
      if (it > 0 && it + 1 < edges_.size())
        edges_[it] = sums_.best_cut(edges_[it - 1], edges_[it + 1]).second;
    }
  }

  // One is forgiven. More than one is how this series scatters.
  void set_blips_aside() {
    double largest = 0;
    for (std::size_t stretch = 1; stretch + 2 < edges_.size(); ++stretch) {
      const std::size_t at = edges_[stretch];
      const double size = level(stretch) - level(stretch - 1);
      const double back = level(stretch) - level(stretch + 1);
      if (edges_[stretch + 1] != at + 1 || size * back <= 0) continue;
      blips_.push_back({at, std::abs(size) < std::abs(back) ? size : back});
      const double residue = std::exchange(weights_[at], 0) * std::pow(blips_.back().size, 2);
      recurring_ += std::min(largest, residue);
      largest = std::max(largest, residue);
      sums_ = Sums(series_, weights_);
      // It joins the level that it is nearer to.
      edges_.erase(edges_.begin() + static_cast<std::ptrdiff_t>(
                                        stretch + (std::abs(size) < std::abs(back) ? 0 : 1)));
      --stretch;
    }
  }

  std::span<const Observation> series_;
  double risk_;
  Scatter typical_;
  double error_;
  double deviation_;
  std::vector<double> weights_;
  Sums sums_;
  // Where each stretch starts, and then the series' end.
  std::vector<std::size_t> edges_{0};
  std::vector<Step> blips_;
  double recurring_ = 0;
};

}  // namespace

Steps find_steps(std::span<const Observation> series, double risk, const Scatter& typical) {
  return Finder(series, risk, typical).find();
}

// A step that was left in would pass for scatter, so doubtful ones are taken out too.
Scatter scatter_of(std::span<const Observation> series) {
  return Finder(series, 0.1, {}).find().scatter;
}

// Smyth's moderated variances: the logarithm of an estimate with f degrees of freedom scatters by
// trigamma(f / 2) by chance alone, and what exceeds that is how the series really differ.
Scatter typical_scatter(std::span<const Scatter> all) {
  std::vector<double> logarithms;
  double by_chance = 0;
  double freedom = 0;
  for (const Scatter& it : all) {
    if (it.freedom < 2) continue;
    // Less than the truth by about 1 / f, on this scale.
    logarithms.push_back(std::log(it.variance) + (1 / it.freedom));
    by_chance += boost::math::trigamma(it.freedom / 2);
    freedom += it.freedom;
  }
  if (logarithms.size() < 2) return {};
  const auto count = static_cast<double>(logarithms.size());
  const Location mean = plain_mean(logarithms);
  const double spread = count * std::pow(mean.standard_error, 2);
  const double excess = spread - (by_chance / count);
  const double others = freedom * (count - 1) / count;
  return {std::exp(mean.centre), excess > 0 ? std::min(others, 2 / excess) : others};
}

}  // namespace supercall
