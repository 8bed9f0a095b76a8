// The settings that the search tries.
#pragma once

#include <vector>

#include "model/training_set.hpp"

namespace rocwood::tuning {

/// No two are the same. The first is `base` itself, and the likeliest winners follow, since a
/// budget cuts the list short. Only the table's shape and the classes' sizes go into them.
std::vector<ForestOptions> candidates_for(const TrainingSet& set, const ForestOptions& base,
                                          const RowCounts& drawable);

}  // namespace rocwood::tuning
