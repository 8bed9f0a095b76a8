// The ROC curve of a set of scores, and the areas under it. Only equal scores are tied.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "stats/ranked.hpp"

namespace rocwood {

/// Leaves out NaN scores and kLeftOut rows and, given a mask, the rows where it is 0.
SortedScores sort_scores(std::span<const double> scores, std::span<const std::uint8_t> labels,
                         std::span<const std::uint8_t> mask = {});

/// How many of one class's scores are above the threshold.
std::uint64_t count_flagged(RankedClass sorted, double threshold);

/// FAR for the negatives' scores and DET for the positives'. There must be some.
double share_flagged(RankedClass sorted, double threshold);

/// The scores in each of so many equal bins from 0 to 1. A bin holds its lower edge.
std::vector<std::uint64_t> score_histogram(RankedClass sorted, std::size_t bins);

/// A straight piece of the ROC curve, as rows by label: a run of one class, or one tied score.
using RocStep = std::array<std::uint32_t, 2>;

/// The curve from the highest score down. It has at most two steps per row of the smaller class,
/// and one more.
std::vector<RocStep> roc_steps(const RankedScores& sorted);

/// Calls visit(step, lowest score, highest score) for each step in turn.
template <class Visit>
void visit_steps(const RankedScores& sorted, std::span<const RocStep> steps, Visit visit) {
  std::array<std::size_t, 2> left = {sorted[0].size(), sorted[1].size()};
  for (const RocStep& step : steps) {
    const std::size_t label = step[0] > 0 ? 0 : 1;
    visit(step, sorted[label][left[label] - step[label]], sorted[label][left[label] - 1]);
    left = {left[0] - step[0], left[1] - step[1]};
  }
}

/// A range of the ROC curve: FAR in [0, width], or the miss rate in [0, width].
struct RocEnd {
  enum Side { kLowFar, kLowMiss };
  Side side = kLowFar;
  double width = 1;
};

/// The mean of DET over the low-FAR end, or of 1 - FAR over the low-miss end; by default, the AUC.
/// Both classes must have scores.
double roc_area(const RankedScores& sorted, RocEnd end = {});

/// The same area, and the influence on it of one row of each step and label. The area's sampling
/// error is, to first order, the sum of all rows' influences; for the AUC they are DeLong's.
struct AreaInfluence {
  double area = 0;
  std::vector<std::array<double, 2>> by_step;
};
AreaInfluence area_influence(std::span<const RocStep> steps, RocEnd end);

}  // namespace rocwood
