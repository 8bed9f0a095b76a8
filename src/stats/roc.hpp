// The ROC curve of a set of scores, and the areas under it. Only equal scores are tied.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace rocwood {

/// Each class's scores, ascending, indexed by label.
using SortedScores = std::array<std::vector<double>, 2>;

/// Leaves out NaN scores and kLeftOut rows and, given a mask, the rows where it is 0.
SortedScores sort_scores(std::span<const double> scores, std::span<const std::uint8_t> labels,
                         std::span<const std::uint8_t> mask = {});

/// How many of one class's scores are above the threshold.
std::uint64_t count_flagged(std::span<const double> sorted, double threshold);

/// FAR for the negatives' scores and DET for the positives'. There must be some.
double share_flagged(std::span<const double> sorted, double threshold);

/// A stretch of the ROC curve: FAR in [0, width], or the miss rate in [0, width].
struct RocEnd {
  enum Side { kLowFar, kLowMiss };
  Side side = kLowFar;
  double width = 1;
};

/// The mean of DET over the low-FAR end, or of 1 - FAR over the low-miss end; by default, the AUC.
/// Both classes must have scores.
double roc_area(const SortedScores& sorted, RocEnd end = {});

}  // namespace rocwood
