// Trees packed for walking without a branch. Packing changes how fast a row is scored, never how.
//
// A packed tree reads a row as *slots*, two for each feature. For a number both hold its code, and
// a missing number is 0 in the first and the highest code in the second: a node sends missing
// values left or right by the slot that it reads. A category uses its first slot.
//
// Its *top* is the splits that more than a few rows in a thousand reach, or all of a small tree's.
// One vector instruction tests hundreds of rows, so it is cheaper to put every row through each of
// those than to follow each row's own path. A row leaves the top by an *exit*: a leaf, or a split
// from which it walks on.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "members/part.hpp"
#include "scoring/top_kernels.hpp"

namespace rocwood {

struct PackedNode {
  static constexpr int kOperandBits = 30;
  static constexpr std::uint32_t kLargestOperand = (1U << kOperandBits) - 1;

  std::uint32_t left;  ///< A leaf is its own left child.
  std::uint32_t slot;
  /// The operand is a cut, a set or a value. The word is above every code unless it is a cut.
  std::uint32_t test_and_operand;

  [[nodiscard]] Test test() const { return static_cast<Test>(test_and_operand >> kOperandBits); }
  [[nodiscard]] std::uint32_t operand() const { return test_and_operand & kLargestOperand; }
};

struct Top {
  std::vector<CodeTest> own_tests;  ///< Those that it does not share with the other trees.
  std::vector<TopSplit> splits;     ///< Each before those below it, and left before right.
  /// By their Gray codes: a leaf's value, or else kWalksOn and a node.
  std::vector<std::uint32_t> exits;
  bool is_whole = true;  ///< Whether every exit is a leaf.

  static constexpr std::uint32_t kWalksOn = 1U << 31;
};

/// The bitmaps that a tile needs for some trees' tops. They begin with that of no row and that of
/// every row, and end with room for any one tree's own.
struct SharedTests {
  static constexpr std::size_t kFirst = 2;

  std::vector<CodeTest> tests;
  std::size_t most_own = 0;

  [[nodiscard]] std::size_t bitmaps() const { return kFirst + tests.size() + most_own; }
};

struct PackedTree {
  std::vector<PackedNode> nodes;     ///< In the order of the tree's own.
  std::vector<std::uint32_t> sets;   ///< The tree's own, after an empty word and before padding.
  Test hardest_test = Test::kAbove;  ///< Of those at its splits; it picks the walker.
  Top top;

  /// The next node, or the same one at a leaf, if no test is harder than kHardest.
  template <Test kHardest>
  [[nodiscard]] static std::uint32_t step(const PackedNode& node, const std::uint32_t* sets,
                                          std::uint32_t code) {
    std::uint32_t next = node.left + static_cast<std::uint32_t>(code > node.test_and_operand);
    if constexpr (kHardest == Test::kInBits) {
      // Other kinds of node read word 0, which is empty.
      const std::uint32_t mask = node.test() == Test::kInBits ? PackedNode::kLargestOperand : 0;
      next += sets[(node.test_and_operand + code / 32) & mask] >> code % 32 & 1;
    } else if constexpr (kHardest == Test::kInList) {
      const bool has_set = node.test() == Test::kInBits || node.test() == Test::kInList;
      if (has_set && is_in_set(node.test(), sets + node.operand(), code)) ++next;
    }
    return next;
  }
};

/// Some members of one part, with all their trees in one list.
struct PackedMembers {
  PackedMembers(std::span<const Member> given, Job& job);

  [[nodiscard]] Link link() const { return members.front().link; }
  [[nodiscard]] std::span<const PackedTree> trees_of(std::size_t member) const {
    return std::span(trees).subspan(first_trees[member], members[member].trees.size());
  }

  std::vector<Member> members;
  std::vector<PackedTree> trees;
  std::vector<std::size_t> first_trees;
  SharedTests shared;
  Test hardest_test = Test::kAbove;
};

}  // namespace rocwood
