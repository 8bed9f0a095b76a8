// Permutation importance, per class.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "members/boost/ensemble.hpp"
#include "members/grow.hpp"

namespace rocwood {

/// For each feature and label, how far the class's strength drops when each member sees the feature
/// permuted among its out-of-bag rows. NaN for a class with no scored rows.
using StrengthDrops = std::vector<std::array<double, 2>>;

StrengthDrops strength_drops(const CodedTable& table, const Sampler& sampler,
                             const GrowthPlan& plan, const GrownTrees& grown, Job& job);
StrengthDrops strength_drops(const CodedTable& table, const RowFacts& rows, const BoostPlan& plan,
                             const GrownBoosters& grown, Job& job);

// The same in two steps, for a forest whose trees are permuted apart. `voters` has how many of all
// its trees vote on each row.

/// By feature and label, the sum over rows of the change in their scores, in fixed point.
struct ScoreChanges {
  std::vector<std::array<std::int64_t, 2>> by_feature;

  ScoreChanges& operator+=(const ScoreChanges& other);
};

ScoreChanges permute_trees(const CodedTable& table, const Sampler& sampler, const GrowthPlan& plan,
                           std::span<const Tree> trees, std::span<const std::uint32_t> voters,
                           Job& job);
StrengthDrops strength_drops(const ScoreChanges& changes, std::span<const std::uint8_t> labels,
                             std::span<const std::uint32_t> voters);

}  // namespace rocwood
