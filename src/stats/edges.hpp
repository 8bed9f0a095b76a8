// From a number of allowed errors to a threshold. It is an order statistic, which out of bag is
// then moved to the safe side. out_of_bag_noise.hpp explains that, and what an edge is.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "stats/out_of_bag_noise.hpp"
#include "stats/scored_rows.hpp"

namespace rocwood {

/// Gives the ties among the rows whose risk out of bag is above `least_risk`.
using TieFinder = std::function<TieLister(double least_risk, std::uint64_t errors)>;

/// What a promise on out-of-bag scores must allow for.
struct OutOfBagNoise {
  VoteSteps steps = {};
  TieFinder find_ties = {};  ///< Stands in for AnalysisOptions::full_scores.
};

/// An edge, and the rows that set it.
struct SetEdge : ClearedEdge {
  std::uint64_t units = 0;
  std::uint64_t errors = 0;
  std::uint64_t periods = 0;
};

/// The rows as they are or, if they have groups, one seeded row of each. Given a label, that row is
/// of its class. It borrows from `rows`.
class IndependentRows {
 public:
  IndependentRows(const ScoredRows& rows, std::optional<int> label, std::uint64_t seed);
  IndependentRows(const IndependentRows&) = delete;
  IndependentRows& operator=(const IndependentRows&) = delete;

  [[nodiscard]] const ScoredRows& rows() const { return chosen_ ? *chosen_ : all_; }

 private:
  const ScoredRows& all_;
  std::vector<std::uint8_t> marks_;
  std::optional<ScoredRows> chosen_;
};

/// All rows as negatives, so that their false alarms are the alerts. The classes are weighted to
/// any prevalence. It borrows from `rows`.
class AlertRows {
 public:
  AlertRows(const ScoredRows& rows, std::optional<double> prevalence);
  AlertRows(const AlertRows&) = delete;
  AlertRows& operator=(const AlertRows&) = delete;

  [[nodiscard]] const ScoredRows& rows() const { return *rows_; }

  /// A model flatters a positive that it was trained on by raising its score, which says nothing of
  /// the alerts among new rows. So this gives the score in use only to ties that scatter around it.
  [[nodiscard]] FullScorer only_for_ties(FullScorer full_scores) const;

 private:
  std::vector<std::uint8_t> labels_;
  std::vector<double> weights_;
  std::optional<ScoredRows> rows_;
};

/// A slice's rows go by their places in it.
FullScorer scorer_of_slice(const Slice& slice, const FullScorer& full_scores);

/// A copy of the rows in which those of the class, or all, with a risk above `cut` have their
/// scores in use.
Slice rescored(const ScoredRows& rows, std::optional<int> label, double cut,
               const FullScorer& full_scores);

/// The edge that leaves so many errors. Rows that tie with it are right, so ties only add margin.
double edge_allowing(const ScoredRows& rows, int label, std::uint64_t errors);

double threshold_at_edge(double edge, int label);

/// Only the rows above this risk come close to being errors. The others cannot move the edge, and
/// scoring them all again could take as long as growing the trees.
double least_risk_near_edge(const ScoredRows& rows, int label, std::uint64_t errors);

/// Scores again the rows of the class whose risk is above `cut`, for any least risk from there up.
TieFinder ties_by_scoring(const ScoredRows& rows, int label, double cut,
                          const FullScorer& full_scores);

}  // namespace rocwood
