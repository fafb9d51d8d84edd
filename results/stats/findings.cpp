#include "results/stats/findings.hpp"

#include <algorithm>
#include <cmath>

namespace supercall {
namespace {

using Rows = std::vector<const Row*>;

// The chance of singling out a depth by luck, over all of a run's cells.
constexpr double kRisk = 0.01;

// The value, or the bound that stands for it.
double logarithm_of(const Estimate& ratio) {
  return std::log(ratio.value.value_or(ratio.low.value_or(ratio.high.value_or(1))));
}

// By how much the whole interval clears 1 on its side, as a logarithm; 0 if it does not.
double least_change(const Estimate& ratio) {
  return std::max({0.0, std::log(ratio.low.value_or(1)), -std::log(ratio.high.value_or(1))});
}

Rows take(Rows& rows, auto test) {
  Rows taken;
  Rows left;
  for (const Row* row : rows) (test(row) ? taken : left).push_back(row);
  rows = std::move(left);
  return taken;
}

class Judge {
 public:
  Judge(const Analysis& analysis, std::size_t pairing)
      : analysis_(&analysis),
        at_(pairing),
        pairing_(analysis.pairings()[pairing]),
        against_interpreter_(is_against_interpreter(*analysis.record, pairing_)) {
    std::size_t rows = 0;
    for (const std::vector<Row>& benchmark : analysis.benchmarks) rows += benchmark.size();
    const auto gated = std::ranges::count(analysis.pairings(), true, &Pairing::gated);
    tail_ = kRisk / 2 / static_cast<double>(rows) / std::max(1.0, static_cast<double>(gated));
  }

  void add(std::vector<Finding>& all, std::size_t benchmark) const {
    Rows rows;
    for (const Row& row : analysis_->benchmarks[benchmark]) {
      if (row.costs[pairing_.subject] && row.costs[pairing_.baseline]) rows.push_back(&row);
    }
    std::vector<Finding> found = obstacles(rows);
    std::ranges::move(over_depths(rows), std::back_inserter(found));
    for (Finding& finding : found) {
      finding.pairing = at_;
      finding.benchmark = benchmark;
      all.push_back(std::move(finding));
    }
  }

 private:
  [[nodiscard]] const Estimate& ratio(const Row* row) const { return row->comparisons[at_].ratio; }
  [[nodiscard]] Estimate sure_ratio(const Row* row) const {
    return row->comparisons[at_].at_risk(tail_);
  }

  // Takes out the rows that have no ratio. A depth that is too fast matters only if all are.
  std::vector<Finding> obstacles(Rows& rows) const {
    std::vector<Finding> found;
    for (const auto& obstacle : {std::pair(Status::failed, "failed"),
                                 {Status::unsupported, "unsupported"},
                                 {Status::not_compiled, "not compiled"}}) {
      const auto is_hit = [&](const std::optional<Cost>& it) {
        return it && it->status == obstacle.first;
      };
      Rows hit = take(rows, [&](const Row* row) {
        return is_hit(row->costs[pairing_.subject]) || is_hit(row->costs[pairing_.baseline]);
      });
      if (!hit.empty()) found.push_back({.rows = std::move(hit), .obstacle = obstacle.second});
    }
    Rows blank =
        take(rows, [&](const Row* row) { return row->comparisons[at_].verdict == Verdict::none; });
    if (rows.empty() && found.empty() && !blank.empty())
      found.push_back({.rows = std::move(blank), .obstacle = "too fast to compare"});
    return found;
  }

  [[nodiscard]] Finding mean_of(Rows rows, Reach reach) const {
    if (rows.size() > 1 && rows.front()->depth == 0) rows.erase(rows.begin());
    Finding finding{.reach = reach, .rows = rows, .ratio = ratio(rows.back())};
    std::erase_if(rows, [&](const Row* row) { return !ratio(row).value; });
    for (const auto part : {&Estimate::value, &Estimate::low, &Estimate::high}) {
      if (rows.empty()) break;
      double sum = 0;
      for (const Row* row : rows) sum += std::log((ratio(row).*part).value_or(NAN));
      finding.ratio.*part = std::isnan(sum)
                                ? std::nullopt
                                : std::optional(std::exp(sum / static_cast<double>(rows.size())));
    }
    finding.verdict = verdict_of(finding.ratio);
    // A mean can hide a depth that has probably moved.
    const auto change = [&](const Row* row) { return least_change(ratio(row)); };
    const Row* most = std::ranges::max(finding.rows, {}, change);
    if (!finding.is_change() && change(most) > std::log1p(kIndifference)) {
      finding.verdict = Verdict::inconclusive;
      finding.suspect = most;
    }
    return finding;
  }

  // Whether its change is twice that of any other depth, and surely more than 5% beyond it.
  [[nodiscard]] bool stands_alone(const Row* row, const Rows& rows) const {
    const double change = logarithm_of(ratio(row));
    const double least = least_change(sure_ratio(row));
    return least > 0 && std::ranges::all_of(rows, [&](const Row* other) {
             const double alike = std::max(0.0, logarithm_of(ratio(other)) * (change > 0 ? 1 : -1));
             return other == row ||
                    (std::abs(change) > 2 * alike && least > alike + std::log1p(kIndifference));
           });
  }

  [[nodiscard]] std::vector<Finding> over_depths(Rows rows) const {
    if (against_interpreter_ && rows.size() > 1 && rows.front()->depth == 0)
      rows.erase(rows.begin());
    if (rows.empty()) return {};
    std::vector<Finding> found;
    // Depth 0 has no `super`, so it is no ground for calling another depth an exception.
    const bool several =
        std::ranges::count_if(rows, [](const Row* it) { return it->depth != 0; }) > 1;
    if (several && !against_interpreter_) {
      const Rows all = rows;
      for (const Row* row : take(rows, [&](const Row* it) { return stands_alone(it, all); }))
        found.push_back(mean_of({row}, Reach::only));
    }
    for (const Verdict way : {Verdict::slower, Verdict::faster}) {
      if (rows.empty() || mean_of(rows, Reach::all).verdict == way) continue;
      const Rows apart = take(rows, [&](const Row* row) {
        return verdict_of(sure_ratio(row)) == way &&
               std::abs(logarithm_of(ratio(row))) > std::log1p(kIndifference);
      });
      if (!apart.empty()) found.push_back(mean_of(apart, Reach::some));
    }
    if (rows.empty()) return found;
    const Finding rest = mean_of(rows, found.empty() ? Reach::all : Reach::rest);
    if (found.size() == 1 && found.front().rows.size() == 1 &&
        rest.verdict == Verdict::no_difference)
      found.front().reach = Reach::only;
    found.push_back(rest);
    return found;
  }

  const Analysis* analysis_;
  std::size_t at_;
  Pairing pairing_;
  bool against_interpreter_;
  double tail_ = 0;
};

}  // namespace

double Finding::figure() const { return std::exp(logarithm_of(ratio)); }

double Finding::size() const { return std::abs(logarithm_of(ratio)); }

bool is_against_interpreter(const Record& record, const Pairing& pairing) {
  return record.executables[pairing.subject].has_jit() &&
         record.executables[pairing.baseline].mode == kNoJit;
}

std::vector<Finding> findings_of(const Analysis& analysis, std::size_t pairing) {
  std::vector<Finding> all;
  const Judge judge(analysis, pairing);
  for (std::size_t at = 0; at < analysis.benchmarks.size(); ++at) judge.add(all, at);
  return all;
}

}  // namespace supercall
