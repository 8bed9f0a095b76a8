// A grown tree, and the one rule by which a row steps through it.
//
// A tree reads a row as *slots*, two for each feature. For a number both hold its code, and a
// missing number is 0 in the first and the highest code in the second: a node sends missing
// values left or right by the slot that it reads. A category uses its first slot.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

namespace rocwood {

/// What a node does with the code in its slot. Each kind has a 30-bit operand.
enum class Test : std::uint32_t {
  kAbove,   ///< Right if the code is above the operand.
  kInBits,  ///< Right if the code's bit is set in the words from Tree::sets[operand] on.
  kInList,  ///< Right if the code is listed there: a count, then ascending codes.
  kLeaf,    ///< The operand is the vote.
};

struct Node {
  static constexpr int kOperandBits = 30;
  static constexpr std::uint32_t kLargestOperand = (1U << kOperandBits) - 1;

  std::uint32_t left;  ///< The right child follows it. A leaf is its own left child.
  std::uint32_t slot;
  std::uint32_t test_and_operand;  ///< Above every code unless the test is kAbove.

  static Node make(Test test, std::uint32_t operand, std::uint32_t slot, std::uint32_t left) {
    return {left, slot, static_cast<std::uint32_t>(test) << kOperandBits | operand};
  }
  static Node leaf(std::uint32_t self, std::uint32_t vote) {
    return make(Test::kLeaf, vote, 0, self);
  }

  [[nodiscard]] Test test() const { return static_cast<Test>(test_and_operand >> kOperandBits); }
  [[nodiscard]] std::uint32_t operand() const { return test_and_operand & kLargestOperand; }
  [[nodiscard]] bool is_leaf() const { return test() == Test::kLeaf; }
  [[nodiscard]] std::uint32_t feature() const { return slot / 2; }
  [[nodiscard]] bool sends_missing_right() const { return slot % 2 == 1; }

  friend bool operator==(const Node&, const Node&) = default;
};

struct Tree {
  std::vector<Node> nodes;  ///< The root comes first, and children after their parent.
  /// The levels that go right. Others, and missing and unseen ones, go left. Word 0 is zero.
  std::vector<std::uint32_t> sets = {0};
  Test hardest_test = Test::kAbove;      ///< Of those at its splits; it picks the walker.
  std::vector<std::uint8_t> crown = {};  ///< The exit that each of its splits divides (crown.hpp).

  friend bool operator==(const Tree&, const Tree&) = default;
};

/// How many words a kInBits set takes: a bit for each level, and one for missing.
constexpr std::uint32_t set_words(std::uint32_t levels) { return levels / 32 + 1; }

inline bool goes_right(const Node& node, const std::uint32_t* sets, std::uint32_t code) {
  switch (node.test()) {
    case Test::kAbove:
      return code > node.operand();
    case Test::kInBits:
      return (sets[node.operand() + code / 32] >> code % 32 & 1) != 0;
    case Test::kInList: {
      const std::uint32_t* list = sets + node.operand();
      return std::binary_search(list + 1, list + 1 + list[0], code);
    }
    default:
      return false;
  }
}

}  // namespace rocwood
