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

/// Sets its precision and its cost from its rates.
void price_point(RocPoint& point, double prevalence, const std::optional<Costs>& costs);

BoundPoint bound_point(const ScoredRows& rows, double threshold, const Diagnostics& diagnostics);

Curves curves_of(const ScoredRows& rows, const Diagnostics& diagnostics, const Decision& decision);

// The errors at the threshold in each segment and in each period, if the rows have any, with a
// warning for those that are over the limit.

void measure_parts(const ScoredRows& rows, const IntervalRules& intervals, Summary& summary);

struct PartRules {
  const IntervalRules& intervals;
  double odds_shift;  ///< That of all the rows.
};

/// Each takes the rows of the parts that the summary lists already.
void measure_segments(std::span<const ScoredRows> parts, const PartRules& rules, Summary& summary);
void measure_periods(std::span<const ScoredRows> parts, const PartRules& rules, Summary& summary);

// Figures that a business reads.

/// The share of all rows that is flagged. There must be some.
double alert_rate(const ScoredRows& rows, double threshold, double odds_shift);

/// The positives, weighted by their amounts. It borrows from `rows`.
class AmountRows {
 public:
  explicit AmountRows(const ScoredRows& rows);
  AmountRows(const AmountRows&) = delete;
  AmountRows& operator=(const AmountRows&) = delete;

  [[nodiscard]] const ScoredRows& rows() const { return *rows_; }
  /// Begins Decision::amounts.
  void describe(Summary& summary) const;

 private:
  std::vector<std::uint8_t> labels_;
  std::vector<double> weights_;
  std::optional<ScoredRows> rows_;
  double total_ = 0;
  std::uint64_t missing_ = 0;
};

/// `amounts` are null, or as those of AmountRows.
std::vector<Gain> gains_of(const ScoredRows& rows, const ScoredRows* amounts,
                           std::optional<double> prevalence);

// The decision, and what follows from its threshold alone.

/// As much of it as follows from the options.
Decision decision_from(const DecisionOptions& options);

/// `amounts` are as above.
void measure_errors(const ScoredRows& rows, const ScoredRows* amounts, const IntervalRules& rules,
                    Decision& decision);

/// The summary must have its diagnostics, and the rows both classes.
void place_in_region(const ScoredRows& rows, Summary& summary);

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
void explain_sampling(Summary& summary, bool tuned);

/// Adds the estimates to summary.unlabeled, from its AUC and its decision's rates.
void estimate_hidden_positives(const ScoredRows& rows, Summary& summary);

/// The one of those that depends on the threshold.
void correct_far(Summary& summary);

// The notes and warnings that a summary's own figures call for.

/// Says why each undefined figure is so, and what could mislead. `weighted` says that the rows came
/// with weights.
void add_notices(Summary& summary, bool weighted);

/// Takes away the notices that were about the threshold, before it is set again.
void drop_threshold_notices(Summary& summary);
/// Adds those of them that add_notices() would.
void add_threshold_notices(Summary& summary);

}  // namespace rocwood
