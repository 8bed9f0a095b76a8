// Grows one tree from one bag, depth first.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/buffer.hpp"
#include "base/job.hpp"
#include "members/forest/split_search.hpp"
#include "members/growth.hpp"
#include "members/tree.hpp"

namespace rocwood {

struct TreeOptions {
  SplitOptions split = {};
  std::uint64_t min_leaf = 1;
  std::uint64_t max_depth = std::numeric_limits<std::uint64_t>::max();
  Voting voting = Voting::kSoft;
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

  [[nodiscard]] bool can_split(ClassWeights weights, std::uint32_t depth) const;
  [[nodiscard]] std::uint32_t vote(ClassWeights weights);
  [[nodiscard]] double impurity(float gain, ClassWeights node) const;
  void branch(const Pending& parent, const Split& split);
  void close(std::uint32_t index, ClassWeights weights, std::uint32_t depth);

  const CodedTable& table_;
  TreeOptions options_;
  SplitSearch search_;
  GrowthSums sums_;
  Buffer<Draw> spare_draws_;
  std::vector<Pending> pending_;

  // Of the tree being grown:
  Tree tree_;
  std::array<double, 2> rows_per_weight_ = {};  // by label
  Random ties_ = Random(0);
  std::int32_t lightest_side_ = 1;
  std::uint32_t deepest_ = 0;
  double fall_scale_ = 0;
};

}  // namespace rocwood
