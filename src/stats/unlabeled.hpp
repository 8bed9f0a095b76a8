// When the negative class is unlabeled, and hides positives.
#pragma once

#include <span>
#include <vector>

#include "rocwood/summary.hpp"
#include "stats/scored_rows.hpp"

namespace rocwood {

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

}  // namespace rocwood
