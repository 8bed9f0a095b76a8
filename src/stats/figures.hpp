// What fills in a summary once its rows are scored.
#pragma once

#include <span>
#include <vector>

#include "rocwood/summary.hpp"
#include "stats/interval_rules.hpp"
#include "stats/scored_rows.hpp"

namespace rocwood {

// The curves of a summary. Their size does not depend on the number of rows, beyond a logarithm.

/// From 0 to 1: where the bounds are drawn, and where the bins of every histogram of scores end.
std::vector<double> even_thresholds();

/// The errors at one threshold, with the prevalence and costs of `decision`. Like the next, it
/// needs scores of both classes.
RocPoint roc_point(const ScoredRows& rows, double threshold, const Decision& decision);

BoundPoint bound_point(const ScoredRows& rows, double threshold, const Diagnostics& diagnostics);

Curves curves_of(const ScoredRows& rows, const Diagnostics& diagnostics, const Decision& decision);

// The errors at the threshold in each segment and in each period, if the rows have any, with a
// warning for those that are over the limit.

void measure_segments(const ScoredRows& rows, const IntervalRules& rules, Summary& summary);
void measure_periods(const ScoredRows& rows, const IntervalRules& rules, Summary& summary);

// When the negative class is unlabeled, and hides positives.

/// The share of positives among the unlabeled rows, by the best-bin estimate of Garg et al. (2021).
/// Both classes must have scores.
double hidden_share(const ScoredRows& rows);

/// The few unlabeled rows that score highest, but none that scores 0. Equal scores go in the order
/// of their rows.
std::vector<LikelyPositive> highest_unlabeled(const ScoredRows& rows);

/// Makes such a list that of its own rows and of some others together.
void add_likely_positives(std::vector<LikelyPositive>& highest,
                          std::span<const LikelyPositive> more);

/// What can be said without scores: why the sampler does or does not suit these rows.
void explain_sampling(Summary& summary);

/// Adds the estimates to summary.unlabeled, from its AUC and its decision's rates.
void estimate_hidden_positives(const ScoredRows& rows, Summary& summary);

// The notes and warnings that a summary's own figures call for.

/// Says why each undefined figure is so, and what could mislead. `weighted` says that the rows came
/// with weights.
void add_notices(Summary& summary, bool weighted);

}  // namespace rocwood
