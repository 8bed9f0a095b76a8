// A tree, as it is grown, saved and explained. src/scoring packs a copy to walk many rows through.
//
// It reads *codes*: a number's bin, or a category's level (data/coded_table.hpp).
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <vector>

#include "base/limits.hpp"

namespace rocwood {

/// Which codes a node sends right.
enum class Test : std::uint32_t {
  kAbove,   ///< Those above its cut.
  kInBits,  ///< The levels with a bit in its set, for a category whose codes fit a byte.
  kInList,  ///< The levels that its set lists: a count, then ascending codes.
  kLeaf,
};

/// Nodes are most of a fit's memory, so the fields of a leaf take the room of a split's.
struct Node {
  Test test : 2 = Test::kLeaf;
  std::uint32_t feature : 25 = 0;
  std::uint32_t missing_right : 1 = 0;  ///< Missing and unseen levels always go left.
  std::uint32_t set_words : 4 = 0;      ///< The length of a set of bits.
  union {
    std::uint32_t cut = 0;  ///< The highest code that goes left.
    std::uint32_t set;      ///< Where its set begins in Tree::sets.
    std::uint32_t value;    ///< Of a leaf: a vote, or a step in a booster.
  };
  union {
    std::uint32_t left = 0;  ///< The right child follows it.
    std::uint32_t cover;     ///< Of a leaf: for how many training rows it stands, or 0 if unknown.
  };

  [[nodiscard]] bool is_leaf() const { return test == Test::kLeaf; }

  friend bool operator==(const Node& a, const Node& b) {
    using Words = std::array<std::uint32_t, 3>;
    return std::bit_cast<Words>(a) == std::bit_cast<Words>(b);
  }
};

static_assert(limits::kColumns <= 1 << 25);

/// How many words a set of bits takes: a bit for each level, and one for missing.
constexpr std::uint32_t words_for_levels(std::uint32_t levels) { return levels / 32 + 1; }

inline bool is_in_set(Test test, const std::uint32_t* set, std::uint32_t code) {
  return test == Test::kInBits ? (set[code / 32] >> code % 32 & 1) != 0
                               : std::binary_search(set + 1, set + 1 + set[0], code);
}

struct Tree {
  std::vector<Node> nodes;               ///< The root comes first, and children after their parent.
  std::vector<std::uint32_t> sets = {};  ///< The levels that go right, split after split.

  /// The child of a split that a row with this code goes to.
  [[nodiscard]] const Node& child(const Node& split, std::uint32_t code, bool missing) const {
    const bool right = missing                      ? split.missing_right != 0
                       : split.test == Test::kAbove ? code > split.cut
                                                    : is_in_set(split.test, &sets[split.set], code);
    return nodes[split.left + (right ? 1 : 0)];
  }

  /// Each node's cover, at least `least` at a leaf. A split's is the sum of its children's.
  [[nodiscard]] std::vector<std::uint64_t> covers(std::uint32_t least = 0) const {
    std::vector<std::uint64_t> covers(nodes.size());
    for (std::size_t index = nodes.size(); index-- > 0;) {
      // Leaves come in no order, so this takes no branch: a leaf adds the root's, which is still 0.
      const Node& node = nodes[index];
      const std::uint32_t splits = node.is_leaf() ? 0 : 1;
      covers[index] = std::uint64_t{(1 - splits) * std::max(node.cover, least)} +
                      covers[splits * node.left] + covers[splits * (node.left + 1)];
    }
    return covers;
  }

  friend bool operator==(const Tree&, const Tree&) = default;
};

}  // namespace rocwood
