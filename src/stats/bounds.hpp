// Strength, correlation and the bounds that follow from them. Equation numbers are those of
// Prenger, Lemmond, Varshney, Chen and Hanley, "Class-Specific Error Bounds for Ensemble
// Classifiers" (KDD 2010). Its scale is z = 2 score - 1; thresholds here are scores.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "rocwood/summary.hpp"
#include "stats/roc.hpp"
#include "stats/votes.hpp"

namespace rocwood {

/// One pass over the rows and one over the members. `sorted` holds the same rows' scores.
Diagnostics diagnostics_of(const VoteMoments& votes, std::span<const std::uint8_t> labels,
                           const SortedScores& sorted);

/// What stands for the variance in every bound: eq. 7's right side, or the variance itself where
/// gaps in the votes make that larger. There must be a strength.
double variance_bound(const Margins& margins);

/// Table 1. The class must have a strength.
RateBound far_bound(const Diagnostics& diagnostics, double threshold);
RateBound det_bound(const Diagnostics& diagnostics, double threshold);

/// None when there are no regions.
std::optional<Region> region_of(const Diagnostics& diagnostics, double threshold);

/// Eq. 11: the least DET at this FAR. There must be regions.
double roc_lower_bound(const Diagnostics& diagnostics, double far);

/// Fills roc_lower_bound, region_i and region_iii, if there are regions.
void add_bound_curves(const Diagnostics& diagnostics, Curves& curves);

/// Table 2. The advice calls each member by this name.
Guideline guideline_for(Region region, const char* member = "tree");

}  // namespace rocwood
