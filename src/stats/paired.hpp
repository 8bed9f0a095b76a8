// Two sets of scores for the same rows, compared by a paired bootstrap. Every resample draws whole
// groups, or rows without groups, and measures both sets on them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "base/job.hpp"
#include "rocwood/summary.hpp"
#include "stats/roc.hpp"
#include "stats/rows.hpp"

namespace rocwood {

struct PairedOptions {
  std::vector<RocRange> ranges = {};
  std::optional<std::array<double, 2>> thresholds = {};  ///< A's and B's, to compare rates at.
  double confidence = 0.95;
  std::size_t resamples = 1000;  ///< At least 2.
  std::uint64_t seed = 0;
};

struct PairedEstimate {
  double a = 0;
  double b = 0;
  /// B minus A. With one unit of a class nothing is known, and the interval is [-1, 1].
  Estimate difference = {};
  double standard_error = 0;
};

struct PairedResult {
  RowCounts counts = {};                     ///< Of the rows that have a label and both scores.
  std::vector<PairedEstimate> areas = {};    ///< One for each range.
  std::vector<PairedEstimate> flagged = {};  ///< FAR and DET, if thresholds were given.
};

/// Scores may be on any scale. A row counts only if neither of its scores is NaN. Without such rows
/// of both classes, the result has only its counts.
PairedResult paired_bootstrap(std::span<const double> a, std::span<const double> b,
                              const RowFacts& rows, const PairedOptions& options, Job& job);

}  // namespace rocwood
