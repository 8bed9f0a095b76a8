// Takes rows from the root to their leaves.
//
// Vector kernels take all rows through the tree's crown. Below it, one step is three loads that
// wait for each other, so the walker moves several rows in lockstep, without a branch. Every few
// steps it drops the rows that have arrived, and it takes on the next tile's when few are left. So
// the codes that it reads are those that the kernels have just brought into the nearest cache.
#pragma once

#include <cstdint>
#include <span>

#include "members/block.hpp"
#include "members/kernels.hpp"
#include "members/tree.hpp"

namespace rocwood {

/// The plain way, which shows what the others compute. `slots` are one row's, side by side.
template <class Code>
std::uint32_t vote_on(const Tree& tree, const Code* slots) {
  const Node* node = tree.nodes.data();
  while (!node->is_leaf()) {
    node =
        &tree.nodes[node->left + (goes_right(*node, tree.sets.data(), slots[node->slot]) ? 1 : 0)];
  }
  return node->operand();
}

/// One thread's walker.
class Walker {
 public:
  /// Sets votes[row] for each of the given rows of the block, which ascend.
  template <class Code>
  void walk(const Tree& tree, const Block<Code>& block, std::span<const std::uint32_t> rows,
            std::uint32_t* votes);

 private:
  const Kernels* kernels_ = &default_kernels();
  Crown crown_;
};

/// The sum of what one coded row's leaves hold.
template <class Code>
std::uint64_t sum_votes(std::span<const Tree> trees, const Code* slots);

}  // namespace rocwood
