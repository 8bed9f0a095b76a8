// The intervals of a summary. Those of intervals.hpp take each score to be what a new row would
// get, independently of the others. This widens them where that is not so.
#pragma once

#include <array>
#include <optional>
#include <span>
#include <vector>

#include "stats/intervals.hpp"

namespace rocwood {

/// How far out-of-bag scores are from those that the rows would get in use.
struct OutOfBagErrors {
  double noise = 0;                  ///< The share of their variance that is due to few votes.
  std::array<double, 2> steps = {};  ///< Each class's, as in VoteSteps.
  /// The share of the pairs of a positive and a negative row whose features are the same.
  double tied_pairs = 0;
  bool threshold_in_tie = false;
};

/// For OutOfBagErrors::noise.
double vote_noise(const Diagnostics& diagnostics);

/// Widens the interval of all periods' FAR or DET to hold the forecast of the next period's.
Estimate flagged_next_period(const Estimate& pooled, std::span<const ScoredRows> periods, int label,
                             double threshold, double confidence);

class IntervalRules {
 public:
  /// What the figures of rows with times are about: the next period, or their own.
  enum Subject { kNextPeriod, kTheseRows };

  /// For new rows, held-out rows, forward scores and the votes of others.
  explicit IntervalRules(double confidence, Subject subject = kNextPeriod)
      : confidence_(confidence), subject_(subject) {}

  /// For out-of-bag scores.
  IntervalRules(double confidence, const OutOfBagErrors& errors);

  [[nodiscard]] IntervalRules about(Subject subject) const {
    IntervalRules rules = *this;
    rules.subject_ = subject;
    return rules;
  }

  /// Whether ties leave out-of-bag figures so far off that they get no intervals.
  [[nodiscard]] bool withholds() const;

  /// FAR (label 0) or DET (label 1).
  [[nodiscard]] Estimate flagged(const ScoredRows& rows, int label, double threshold) const;
  /// The first of `ends` is the whole curve.
  [[nodiscard]] std::vector<Estimate> areas(const ScoredRows& rows, std::span<const RocEnd> ends,
                                            Job& job) const;

 private:
  [[nodiscard]] bool by_period(const ScoredRows& rows) const {
    return subject_ == kNextPeriod && !rows.facts().periods.empty();
  }

  double confidence_;
  Subject subject_ = kNextPeriod;
  std::optional<OutOfBagErrors> out_of_bag_;
};

}  // namespace rocwood
