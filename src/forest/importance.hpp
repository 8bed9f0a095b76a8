// Permutation importance, per class.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/job.hpp"
#include "forest/boost/ensemble.hpp"
#include "forest/grow.hpp"

namespace rocwood {

/// For each feature and label, how far the class's strength drops when each member sees the feature
/// permuted among its out-of-bag rows. NaN for a class with no scored rows.
using StrengthDrops = std::vector<std::array<double, 2>>;

StrengthDrops strength_drops(const CodedTable& table, const Sampler& sampler,
                             const GrowthPlan& plan, const GrownTrees& grown, Job& job);
StrengthDrops strength_drops(const CodedTable& table, const RowFacts& rows, const BoostPlan& plan,
                             const GrownBoosters& grown, Job& job);

}  // namespace rocwood
