// A row of a sparse table and its donor, as permutation importance reads them.
//
// Their codes are spread out, so that a step down a tree takes no search. A tree that splits on
// nothing in which either row has an entry gives both its usual leaf, and need not be walked.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "data/coded_table.hpp"
#include "members/tree.hpp"

namespace rocwood {

class SparsePair {
 public:
  /// `table` is sparse, and its features from `columns` on are derived.
  SparsePair(const CodedTable& table, std::size_t columns);

  /// Turns to a member's trees, unless it has these already, and to two rows.
  void take(std::span<const Tree> trees, std::uint32_t row, std::uint32_t donor);

  /// The places of the trees that must be walked, and the sum of the others' leaves.
  [[nodiscard]] std::span<const std::uint32_t> open_trees() const { return open_; }
  [[nodiscard]] std::uint64_t other_leaves() const { return other_leaves_; }

  [[nodiscard]] std::uint32_t code(std::uint32_t feature, bool of_donor) const {
    return codes_[feature].by_row[of_donor ? 1 : 0];
  }

 private:
  struct Codes {
    std::array<std::uint32_t, 2> by_row;
    std::uint32_t missing;
  };

  void index(std::span<const Tree> trees);

  const CodedTable& table_;
  std::uint32_t columns_;
  std::vector<Codes> codes_;
  std::array<std::span<const Entry>, 2> entries_ = {};

  std::span<const Tree> trees_;
  EntryLists trees_by_column_;  // one more list has the trees with a derived feature
  std::vector<std::uint32_t> usual_leaves_;
  std::uint64_t all_usual_leaves_ = 0;
  std::vector<std::uint32_t> open_;
  std::vector<bool> is_open_;
  std::uint64_t other_leaves_ = 0;
};

}  // namespace rocwood
