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

// The few distributions that intervals and promises need.

/// P[Binomial(trials, rate) <= events] and P[... >= events]. Counts need not be whole.
double binomial_at_most(double events, double trials, double rate);
double binomial_at_least(double events, double trials, double rate);

/// The multiple of a standard error that gives a two-sided interval, by Student's t.
double t_multiple(double confidence, double degrees_of_freedom);

/// The Clopper-Pearson interval of a share seen in so many trials, which need not be whole.
Estimate binomial_interval(double share, double trials, double confidence);

/// A share with the given standard error, by an interval that is symmetric in the log odds.
Estimate log_odds_interval(double share, double standard_error, double multiple);

/// Six significant digits. Logarithms differ in their last bits between processors, and a model
/// file must not, so whatever comes through them is rounded before it is kept.
double portable(double value);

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
