#include "drivers/measure/reports.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <optional>

#include "results/text/text.hpp"

namespace supercall {
namespace {

// By executable; empty for one that cannot run at all.
std::vector<std::optional<Reports>> reports_of(const Workload& suite, Lineup& lineup) {
  std::vector<std::optional<Reports>> all(lineup.runtimes.size());
  const auto on_each = [&](auto step) {
    for (std::size_t at = 0; at < all.size(); ++at) {
      if (!lineup.runtimes[at].failure.empty() || all[at]) continue;
      try {
        step(lineup.runtimes[at].worker(0), all[at]);
      } catch (const MeasureError& error) {
        all[at] = {.trouble = error.what()};
      }
    }
  };
  on_each([&](Worker& worker, auto&) {
    worker.load(worker_program(suite, {}));
    worker.send(ListReports{});
  });
  on_each([](Worker& worker, auto& reports) { reports = std::get<Reports>(worker.receive({})); });
  return all;
}

// A report is known by its label, since Rubies may differ in which ones a script makes.
class SuiteJobs {
 public:
  SuiteJobs(const Workload& suite, bool with_file_name, int comparisons_before)
      : suite_(&suite), with_file_name_(with_file_name), comparisons_before_(comparisons_before) {}

  void add(const Reports& reports, const std::string& executable) {
    // If the script broke off, a report that it did not reach fails with the same cause.
    if (reports.trouble.empty()) complete_.insert(executable);
    std::map<std::string, int> counts;
    for (const Reports::Report& report : reports.all) {
      const int namesakes = counts[report.label]++;
      const auto [found, is_new] = places_.try_emplace({report.label, namesakes}, jobs_.size());
      if (is_new) jobs_.emplace_back(job_for(report, namesakes), std::set<std::string>{});
      jobs_[found->second].second.insert(executable);
    }
  }

  std::vector<Workload> take() {
    std::vector<Workload> all;
    for (auto& [workload, having] : jobs_) {
      std::ranges::set_difference(complete_, having,
                                  std::inserter(workload.lacking, workload.lacking.end()));
      all.push_back(std::move(workload));
    }
    return all;
  }

 private:
  [[nodiscard]] Workload job_for(const Reports::Report& report, int namesakes) const {
    Workload workload = *suite_;
    if (const std::string label = valid_utf8(trim(report.label)); !label.empty())
      workload.name = with_file_name_ ? fmt::format("{}/{}", suite_->name, label) : label;
    if (report.comparison > 0) workload.comparison = comparisons_before_ + report.comparison;
    workload.job.form = report.form;
    workload.job.loop_count = 0;
    workload.job.label = report.label;
    workload.job.namesakes = namesakes;
    return workload;
  }

  const Workload* suite_;
  bool with_file_name_;
  int comparisons_before_;
  // Each with the executables that have it.
  std::vector<std::pair<Workload, std::set<std::string>>> jobs_;
  std::map<std::pair<std::string, int>, std::size_t> places_;
  std::set<std::string> complete_;
};

}  // namespace

void list_reports(std::vector<Workload>& workloads, Lineup& lineup,
                  std::vector<std::string>& errors) {
  const auto is_suite = [](const Workload& it) { return it.job.form == Form::suite; };
  const bool several = std::ranges::count_if(workloads, is_suite) > 1;
  int comparisons = std::ranges::max_element(workloads, {}, &Workload::comparison)->comparison;
  std::vector<Workload> all;
  for (Workload& workload : workloads) {
    if (!is_suite(workload)) {
      all.push_back(std::move(workload));
      continue;
    }
    SuiteJobs jobs(workload, several, comparisons);
    std::string trouble;
    std::size_t executable = 0;
    for (const std::optional<Reports>& reports : reports_of(workload, lineup)) {
      const std::string& name = lineup.runtimes[executable++].executable.name;
      if (!reports) continue;
      jobs.add(*reports, name);
      if (trouble.empty()) trouble = reports->trouble;
    }
    const std::size_t before = all.size();
    for (Workload& job : jobs.take()) {
      comparisons = std::max(comparisons, job.comparison);
      all.push_back(std::move(job));
    }
    if (all.size() == before) {
      // With its stand-ins, so that it fails for its own reason and not for a missing gem.
      workload.job.form = trouble.empty() ? Form::program : Form::block_report;
      all.push_back(std::move(workload));
    } else if (!trouble.empty()) {
      errors.push_back(
          fmt::format("{} broke off, so later reports may be missing: {}", workload.name, trouble));
    }
  }
  workloads = std::move(all);
}

}  // namespace supercall
