// Strength, correlation and the bounds of Prenger et al. (2010), as a summary gives them.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "rocwood/export.hpp"

namespace ROCWOOD_API rocwood {

/// Of the margins of one class, or of all rows. A margin runs from -1 (every vote wrong) to 1.
struct Margins {
  std::optional<double> strength = {};
  std::optional<double> variance = {};
  std::optional<double> correlation = {};
  std::optional<double> correlation_debiased = {};  ///< Comparable between numbers of trees.
};

/// The classes' mean scores cut the thresholds into three regions.
enum class Region {
  kI,    ///< Above the positives' mean: few false alarms.
  kII,   ///< Between the means.
  kIII,  ///< Below the negatives' mean: few misses.
};

struct RegionSpan {
  Region region = Region::kII;
  double from = 0;  ///< As scores.
  double to = 0;
  bool visited = false;  ///< Whether the ROC curve trades one error for the other here.
};

struct Diagnostics {
  Margins positive = {};
  Margins negative = {};
  Margins all = {};
  std::optional<double> error_bound = {};  ///< Breiman's. From 1 up it says nothing.
  std::optional<double> e_far = {};
  std::optional<double> e_miss = {};
  std::optional<double> e_far_over_e_miss = {};  ///< Lower suits region I.
  std::optional<double> e_miss_over_e_far = {};  ///< Lower suits region III.
  /// I, II and III; none unless positives score higher than negatives on average.
  std::vector<RegionSpan> regions = {};
};

/// One of the paper's table 1 bounds. It holds on the scores it came from, and promises nothing
/// about new rows.
struct RateBound {
  double value = 1;
  bool upper = true;  ///< Whether the rate is at most `value`, or at least.
};

struct BoundPoint {
  double threshold = 0;
  double far = 0;  ///< As observed.
  double det = 0;
  RateBound far_bound = {};
  RateBound det_bound = {};
};

/// The paper's table 2: which way each class's correlation should move, at equal strength.
struct Guideline {
  bool raise_negative_correlation = false;  ///< False means lower it.
  bool raise_positive_correlation = false;
  std::string advice = {};  ///< The same in plain words, with the options to try.
};

}  // namespace rocwood
