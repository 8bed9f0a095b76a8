// From a score to the chance that its row is positive.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "rocwood/summary.hpp"
#include "stats/roc.hpp"

namespace rocwood {

/// A rising curve through knots, level beyond the first and the last. It has no knots when there
/// was nothing to fit it to. Any --prevalence is already in the probabilities.
struct Calibration {
  std::vector<double> scores;             ///< Strictly rising.
  std::vector<double> probabilities;      ///< One per score, never falling.
  std::optional<double> prevalence = {};  ///< That which they are for. Format 1 did not say.

  /// NaN without knots, or for a NaN score.
  [[nodiscard]] double probability(double score) const;
};

/// Isotonic regression of the labels on the scores, with the classes weighted to `prevalence` if
/// it is given. No probability is 0 or 1. Both classes must have scores.
Calibration fit_calibration(const RankedScores& sorted, std::span<const RocStep> steps,
                            std::optional<double> prevalence);

/// The same curve for another share of positives, which multiplies all odds by one factor.
Calibration at_prevalence(Calibration calibration, double prevalence);

/// The threshold that flags exactly the scores whose probability is above `cut`.
double threshold_for_probability(const Calibration& calibration, double cut);

/// How well the probabilities match these rows, whose classes are weighted to `prevalence`.
Reliability reliability_of(const Calibration& calibration, const RankedScores& sorted,
                           double prevalence);

}  // namespace rocwood
