// From a score to the chance that its row is positive.
#pragma once

#include <vector>

namespace rocwood {

/// A rising curve through knots, level beyond the first and the last. It has no knots when there
/// was nothing to fit it to. Any --prevalence is already in the probabilities.
struct Calibration {
  std::vector<double> scores;         ///< Strictly rising.
  std::vector<double> probabilities;  ///< One per score, never falling.

  /// NaN without knots, or for a NaN score.
  [[nodiscard]] double probability(double score) const;
};

}  // namespace rocwood
