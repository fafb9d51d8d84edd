#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "results/stats/findings.hpp"
#include "results/table/document.hpp"

// The part of a conclusion that says what changed.
namespace supercall {

// How much there is room for.
struct Detail {
  // The changes that get a line each. The rest are named in lists.
  std::size_t changes = 0;
  // Whether each pairing has lists of its own.
  bool by_pairing = true;
};

class FindingLines {
 public:
  // Of the pairings that the gate would judge.
  explicit FindingLines(const Analysis& analysis);

  // "patch against master: slower in 2 of 50 comparisons, faster in 1"; "" if there are none.
  [[nodiscard]] std::string headline() const;
  // Slower, faster, no difference, undecided.
  [[nodiscard]] std::vector<Field> lines(const Detail& detail) const;
  // Whether the controls without `super` moved as well; "" if nothing else did, or none was run.
  [[nodiscard]] std::string controls() const;

 private:
  using Findings = std::vector<const Finding*>;

  [[nodiscard]] Findings with(Verdict verdict) const;
  // These two are empty if there is only one pairing.
  [[nodiscard]] std::string on_subject(std::size_t pairing) const;
  [[nodiscard]] std::string name_of_pairing(std::size_t pairing) const;
  [[nodiscard]] const std::string& name_of_benchmark(const Finding& finding) const;
  [[nodiscard]] Field change_line(const Finding& finding) const;
  void add_lists(std::vector<Field>& lines, const Field& what, const Findings& findings,
                 const Detail& detail) const;

  const Analysis* analysis_;
  std::vector<std::size_t> pairings_;
  std::vector<Finding> findings_;
};

// "12.7 [12.5, 12.9] at depth 2, 10.7 [10.5, 10.9] at depth 50".
std::string shallow_and_deep(const std::vector<Row>& rows, std::size_t pairing);

}  // namespace supercall
