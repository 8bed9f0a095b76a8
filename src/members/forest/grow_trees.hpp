// Grows many trees in parallel.
// A tree depends only on the data, the seed and its number, so runs over different numbers join.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <limits>
#include <vector>

#include "base/buffer.hpp"
#include "base/job.hpp"
#include "data/coded_table.hpp"
#include "members/forest/split_search.hpp"
#include "members/growth.hpp"
#include "members/part.hpp"
#include "members/tree.hpp"
#include "rocwood/options.hpp"

namespace rocwood {

// Grows one tree from one bag, depth first.

struct TreeOptions {
  SplitOptions split = {};
  std::uint64_t min_leaf = 1;
  std::uint64_t max_depth = std::numeric_limits<std::uint64_t>::max();
  Voting voting = Voting::kSoft;
  bool mixes_splitters = false;  ///< Whether grow_trees() gives some trees the random splitter.
};

/// One thread's grower. It allocates nothing per node.
class TreeGrower {
 public:
  TreeGrower(const CodedTable& table, const TreeOptions& options);

  /// Overwrites the bag's draws.
  Tree grow(const Bag& bag, Random random, Job& job);

  [[nodiscard]] const GrowthSums& sums() const { return sums_; }

 private:
  struct Pending {
    OpenNode node;
    Draw* spare;  // as much room as node.draws, for its children's draws
    std::uint32_t index;
    std::uint32_t depth;
  };

  struct Gap {
    std::uint32_t node;
    std::uint32_t codes;
  };

  [[nodiscard]] bool can_split(ClassWeights weights, std::uint32_t depth) const;
  [[nodiscard]] std::uint32_t vote(ClassWeights weights);
  [[nodiscard]] double impurity(float gain, ClassWeights node) const;
  void branch(const Pending& parent, const Split& split);
  void keep_constraints();
  void cut_gaps_midway();
  void close(std::uint32_t index, ClassWeights weights, std::uint32_t depth);

  const CodedTable& table_;
  TreeOptions options_;
  bool is_constrained_;
  SplitSearch search_;
  GrowthSums sums_;
  Buffer<Draw> spare_draws_;
  std::vector<Pending> pending_;

  // Of the tree being grown:
  Tree tree_;
  Buffer<Gap> gaps_;
  std::size_t gap_count_ = 0;
  std::vector<double> leaf_weights_;            // by node, if there are constraints
  std::array<double, 2> rows_per_weight_ = {};  // by label
  Random ties_ = Random(0);
  std::int32_t lightest_side_ = 1;
  std::uint32_t deepest_ = 0;
  double fall_scale_ = 0;
};

/// The options for a table with this many features. Throws DataError if they are too few.
TreeOptions resolve_tree_options(const ForestOptions& options, std::size_t features,
                                 bool unlabeled = false);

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
