// The figures by which models of species' distributions are judged. They are parts of a Summary.
#pragma once

#include <optional>

#include "rocwood/export.hpp"

namespace ROCWOOD_API rocwood {

/// Of records of presence against background sites.
struct PresenceFigures {
  /// The continuous Boyce index, from -1 to 1: whether higher scores hold ever more of the records
  /// for their share of the sites. None if the scores have too few values to show a trend.
  std::optional<double> boyce = {};
  /// The 10th-percentile presence threshold: it misses at most a tenth of these positives, and
  /// promises nothing about new ones.
  double p10_threshold = 0;
  double p10_far = 0;  ///< The share of the other class that it flags.
};

/// The highest true skill statistic of any threshold. These rows chose it, which flatters it.
struct MaxTss {
  double value = 0;
  double threshold = 0;
};

}  // namespace rocwood
