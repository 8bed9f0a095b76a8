// Takes one row through many trees.
//
// The loads of one step wait for each other, so several trees move in lockstep, without a branch.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "members/tree.hpp"

namespace rocwood {

template <std::size_t kTrees, class Step>
std::uint64_t sum_in_lockstep(const Tree* trees, const Step& step) {
  std::array<std::uint32_t, kTrees> at = {};
  for (std::uint32_t moved = 1; moved != 0;) {
    moved = 0;
#pragma GCC unroll 8
    for (std::size_t i = 0; i < kTrees; ++i) {
      const std::uint32_t next = step(trees[i], trees[i].nodes[at[i]]);
      moved |= next ^ at[i];
      at[i] = next;
    }
  }
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < kTrees; ++i) sum += trees[i].nodes[at[i]].operand();
  return sum;
}

/// The sum of what the row's leaves hold. step(tree, node) is the next node, or the same at a leaf.
template <class Step>
std::uint64_t sum_leaves(std::span<const Tree> trees, const Step& step) {
  constexpr std::size_t kTreesAtOnce = 8;
  std::uint64_t sum = 0;
  for (; trees.size() >= kTreesAtOnce; trees = trees.subspan(kTreesAtOnce)) {
    sum += sum_in_lockstep<kTreesAtOnce>(trees.data(), step);
  }
  for (const Tree& tree : trees) sum += sum_in_lockstep<1>(&tree, step);
  return sum;
}

}  // namespace rocwood
