// Grows one tree from one bag, depth first.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <vector>

#include "base/buffer.hpp"
#include "base/job.hpp"
#include "members/split_search.hpp"
#include "members/tree.hpp"

namespace rocwood {

struct TreeOptions {
  SplitOptions split = {};
  std::uint64_t min_leaf = 1;
  std::uint64_t max_depth = std::numeric_limits<std::uint64_t>::max();
  Voting voting = Voting::kSoft;
};

/// Sums over trees. They are whole numbers, so the order of the trees does not matter.
struct GrowthSums {
  std::uint64_t leaves = 0;
  std::uint64_t draws = 0;
  std::uint64_t tied_draws = 0;  ///< Those in leaves of both classes that no feature tells apart.
  std::uint64_t deepest_levels = 0;  ///< Each tree's greatest depth.
  std::vector<std::uint64_t>
      impurity_falls;  ///< Per feature, as a share of the root's, times 2^40.

  GrowthSums& operator+=(const GrowthSums& other);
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
  std::vector<float> reach_;  // per node, for choose_crown()
  std::array<float, 2> reach_per_weight_ = {};
  Random ties_ = Random(0);
  std::int32_t lightest_side_ = 1;
  std::uint32_t deepest_ = 0;
  double fall_scale_ = 0;
};

}  // namespace rocwood
