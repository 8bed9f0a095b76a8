// Where on the ROC curve the user operates, and how well some scores do there.
#pragma once

#include "rocwood/options.hpp"
#include "stats/roc.hpp"

namespace rocwood::tuning {

/// Up to the limit; for costs, around the cheapest point of `baseline`; otherwise the whole curve.
RocEnd goal_of(const DecisionOptions& decision, const SortedScores& baseline);

/// The mean of the areas over the goal and over twice and four times its width. Few rows lie in
/// the goal itself, and its area alone chooses worse. 0 unless both classes have scores.
double merit_of(const SortedScores& sorted, RocEnd goal);

}  // namespace rocwood::tuning
