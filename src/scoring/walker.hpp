// Takes rows from the root to their leaves.
//
// Vector kernels take all rows through the tree's top. Below it, one step is three loads that
// wait for each other, so the walker moves several rows in lockstep, without a branch. Every few
// steps it drops the rows that have arrived, and it takes on the next tile's when few are left. So
// the codes that it reads are those that the kernels have just brought into the nearest cache.
#pragma once

#include <cstdint>
#include <span>

#include "scoring/block.hpp"

namespace rocwood {

/// Sets values[row] to that of its leaf, for each of the given rows of the block, which ascend.
void walk(const PackedTree& tree, const Block<>& block, std::span<const std::uint32_t> rows,
          const TopKernel& kernel, std::uint32_t* values);

}  // namespace rocwood
