// Trees that were grown apart, and their joining.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "members/tree_grower.hpp"

namespace rocwood::distributed {

/// Trees with consecutive numbers.
struct TreeRange {
  std::uint64_t first = 0;
  std::vector<Tree> trees = {};
  GrowthSums sums = {};
};

/// Each range must begin where the one before it ends.
inline TreeRange join_ranges(std::span<const TreeRange* const> ranges) {
  TreeRange joined = {.first = ranges.front()->first};
  for (const TreeRange* range : ranges) {
    joined.trees.insert(joined.trees.end(), range->trees.begin(), range->trees.end());
    joined.sums += range->sums;
  }
  return joined;
}

}  // namespace rocwood::distributed
