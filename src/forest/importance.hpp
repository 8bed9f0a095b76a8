// Permutation importance, per class.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "base/job.hpp"
#include "forest/grow.hpp"

namespace rocwood {

/// For each feature and label, how far the class's strength drops when each tree sees the feature
/// permuted among its out-of-bag rows. NaN for a class with no scored rows.
std::vector<std::array<double, 2>> strength_drops(const CodedTable& table, const Sampler& sampler,
                                                  const GrowthPlan& plan, const GrownTrees& grown,
                                                  Job& job);

}  // namespace rocwood
