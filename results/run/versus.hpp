#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "results/run/run_tables.hpp"

// One benchmark against another, in words and tables.
namespace supercall {

bool has_versus(const Record& record);

// "speed over that of direct".
std::string versus_title(const std::string& rival);

// One for each benchmark that some of the section's rows are compared with.
std::vector<Table> versus_tables(const Record& record, const Section& section);

// What makes those ratios less sure than their intervals say.
std::vector<std::string> versus_doubts(const Analysis& analysis);

// Their part of a conclusion.
class VersusLines {
 public:
  explicit VersusLines(const Analysis& analysis);

  // "send against direct: slower on nojit and yjit"; empty if no benchmarks are compared.
  [[nodiscard]] std::string headline() const;
  // One for each of the largest differences, and one that counts the rest.
  [[nodiscard]] std::vector<Field> lines(std::size_t room) const;

 private:
  // One benchmark on one executable, over all depths but 0.
  struct Outcome {
    const Benchmark* benchmark = nullptr;
    std::string executable;
    std::string verdict;
    Tone tone = Tone::plain;
    std::string figures;
    // The largest distance from 1 of a ratio's logarithm.
    double size = 0;
  };

  static Outcome outcome_of(const std::vector<Row>& rows, std::size_t executable);

  std::vector<Outcome> outcomes_;
};

}  // namespace supercall
