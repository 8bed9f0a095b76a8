// Rates and areas with their intervals, in closed form. Rows of one group are not taken to be
// independent; groups are.
#pragma once

#include <span>
#include <vector>

#include "base/job.hpp"
#include "rocwood/summary.hpp"
#include "stats/roc.hpp"
#include "stats/scored_rows.hpp"

namespace rocwood {

/// A share, and how many independent trials would measure it as well.
struct ShareEvidence {
  double share = 0;
  double trials = 0;
};

enum class CountEqually { kRows, kGroups };

/// The share of a class that is flagged. The class must have scores.
ShareEvidence flagged_evidence(const ScoredRows& rows, int label, double threshold,
                               double confidence, CountEqually equally = CountEqually::kRows);

/// FAR (label 0) or DET (label 1).
Estimate flagged_estimate(const ScoredRows& rows, int label, double threshold, double confidence);

/// The area under each of the given ranges of the curve. Both classes must have scores.
std::vector<Estimate> area_estimates(const ScoredRows& rows, std::span<const RocEnd> ends,
                                     double confidence, Job& job);

}  // namespace rocwood
