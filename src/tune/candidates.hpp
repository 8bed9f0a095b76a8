// The settings that the search tries.
#pragma once

#include <vector>

#include "model/grow_forest.hpp"

namespace rocwood::tuning {

/// No two are the same. The first is `base` itself, and the likeliest winners follow, since a
/// budget cuts the list short. Only the table's shape and the classes' sizes go into them.
std::vector<TrainOptions> forest_candidates(const TrainingSet& set, const TrainOptions& base,
                                            const RowCounts& drawable);

/// The same for boosters, without `base` itself.
std::vector<TrainOptions> booster_candidates(const TrainingSet& set, const TrainOptions& base,
                                             const RowCounts& drawable);

}  // namespace rocwood::tuning
