#pragma once

#include <optional>
#include <string>
#include <vector>

#include "drivers/cli/definition.hpp"
#include "drivers/schedule/plan.hpp"

namespace supercall {

// Which benchmarks were asked for, at which depths, and which of them are compared. All of this
// throws InputError.
class Selection {
 public:
  // They refer to this object.
  std::vector<Option> options();

  // Reads the files, and gives the plan its depths and all of the workloads.
  void load(Plan& plan);

  // Once scripts have been replaced by their reports: gives each workload a name of its own, keeps
  // those that --filter picks, and says whom each is compared with.
  void narrow(std::vector<Workload>& workloads) const;

  // Why some of the files are not measured.
  std::vector<std::string> left_out;

 private:
  void take_arguments();
  [[nodiscard]] std::vector<Workload> shapes(const std::vector<Shape>& own) const;
  [[nodiscard]] std::vector<Workload> snippets() const;

  // MAX, STEP and files, as they came.
  std::vector<std::string> arguments_;
  std::optional<int> max_;
  std::optional<int> step_;
  std::vector<int> depths_;
  std::vector<std::string> shapes_;
  std::vector<std::string> files_;
  std::vector<std::string> codes_;
  std::vector<std::string> preludes_;
  std::vector<std::string> filters_;
  std::string versus_;
};

// --versus.
Option versus_option(std::string& name);

}  // namespace supercall
