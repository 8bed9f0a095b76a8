// Strength, correlation and the bounds that follow from them. Equation numbers are those of
// Prenger, Lemmond, Varshney, Chen and Hanley, "Class-Specific Error Bounds for Ensemble
// Classifiers" (KDD 2010). Its scale is z = 2 score - 1; thresholds here are scores.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "rocwood/summary.hpp"
#include "stats/roc.hpp"
#include "stats/votes.hpp"

namespace rocwood {

struct SumAndCount {
  double sum = 0;
  double count = 0;

  void add(double value, double weight = 1) {
    sum += weight * value;
    count += weight;
  }
};

/// The part of a margin's variance that is due to its row's having only so many votes, at least 2.
inline double vote_noise(const VoteMoments& votes, std::size_t row) {
  return 4 * votes.variances[row] / (votes.counts[row] - 1);
}

/// Of one class's scores. The variance is the population's.
struct ClassMoments {
  double rows = 0;
  double mean = 0;
  double variance = 0;
  SumAndCount noise = {};
};

Diagnostics diagnostics_of(const std::array<ClassMoments, 2>& classes,
                           std::span<const std::array<MemberMoments, 2>> members,
                           const RankedScores& sorted);

/// One pass over the rows and one over the members. `sorted` has an entry for each of the rows.
Diagnostics diagnostics_of(const VoteMoments& votes, std::span<const std::uint8_t> labels,
                           const RankedScores& sorted);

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

/// Table 2, without its words.
inline Guideline guideline_for(Region region) {
  return {region == Region::kIII, region == Region::kI};
}

/// Its words, which call each member by this name.
Notice guideline_advice(Region region, const char* member);

}  // namespace rocwood
