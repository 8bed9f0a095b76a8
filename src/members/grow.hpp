// Grows many trees in parallel, and tallies their votes on the rows that they did not draw.
// A tree depends only on the data, the seed and its number, so runs over different numbers join.
#pragma once

#include <cstdint>
#include <vector>

#include "base/job.hpp"
#include "data/coded_table.hpp"
#include "members/out_of_bag.hpp"
#include "members/sampler.hpp"
#include "members/tree.hpp"
#include "members/tree_grower.hpp"
#include "rocwood/options.hpp"
#include "stats/tally.hpp"

namespace rocwood {

/// The options for a table with this many features. Throws DataError if they are too few.
TreeOptions resolve_tree_options(const ForestOptions& options, std::size_t features);

struct GrowthPlan {
  TreeOptions tree = {};
  std::uint64_t trees = 0;
  std::uint64_t first_tree = 0;
  std::uint64_t seed = 0;
  ScoredRowKind scored = ScoredRowKind::kOutOfBag;
};

/// The trees' slots and codes are those of the coded table.
struct GrownTrees {
  std::vector<Tree> trees;
  GrowthSums sums;
  Tally tally;  ///< Empty when no rows are scored.
};

GrownTrees grow_trees(const CodedTable& table, const Sampler& sampler, const GrowthPlan& plan,
                      Job& job);

}  // namespace rocwood
