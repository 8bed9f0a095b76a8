// Grows many trees in parallel.
// A tree depends only on the data, the seed and its number, so runs over different numbers join.
#pragma once

#include <cstdint>
#include <functional>

#include "base/job.hpp"
#include "data/coded_table.hpp"
#include "members/forest/tree_grower.hpp"
#include "members/part.hpp"
#include "rocwood/options.hpp"

namespace rocwood {

/// The options for a table with this many features. Throws DataError if they are too few.
TreeOptions resolve_tree_options(const ForestOptions& options, std::size_t features);

struct GrowthPlan {
  TreeOptions tree = {};
  std::uint64_t trees = 0;
  std::uint64_t first_tree = 0;
  std::uint64_t seed = 0;
  std::uint64_t steps_per_tree = 1;  ///< Of the job's progress.
};

/// Trees with consecutive numbers.
struct TreeRange {
  std::uint64_t first = 0;
  Forest trees = {};
  GrowthSums sums = {};

  /// Adds the trees that come next.
  TreeRange& operator+=(TreeRange more);
};

/// The bag of the tree at this place in the plan. It must last until the thread's next call.
using DrawBag = std::function<Bag(std::size_t place, std::size_t thread)>;

TreeRange grow_trees(const CodedTable& table, const GrowthPlan& plan, const DrawBag& draw,
                     Job& job);

}  // namespace rocwood
