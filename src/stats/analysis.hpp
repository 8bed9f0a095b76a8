// From votes to a Summary. Training goes:
//
//   held_out = choose_held_out(rows, *decision.holdout, seed);   // only with --holdout
//   require_enough_rows(rows, decision);
//   ... grow the trees, tally their votes ...
//   analyse(votes, rows, options, job), or analyse_unscored(census_of(rows), options)
//
// The caller then fills in what only it knows: Summary::features, the two class labels, the
// importances, and its own notices. Every figure counts rows by their sampling weights, or equally.
// The pieces are cheap to call alone: see roc.hpp and bounds.hpp.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/job.hpp"
#include "rocwood/options.hpp"
#include "rocwood/summary.hpp"
#include "stats/calibration.hpp"
#include "stats/rows.hpp"
#include "stats/sketch.hpp"
#include "stats/votes.hpp"

namespace rocwood {

class PartitionedVotes;

/// Throws DataError if the rows are too few for a limit, saying what they can
/// promise and how many it would take. Of rows with periods, `held_out` marks those that get
/// scores.
void require_enough_rows(const RowFacts& rows, const DecisionOptions& options);
void require_enough_rows(const RowCensus& rows, const DecisionOptions& options);

/// Whether a model may have this threshold.
constexpr bool is_threshold(double value) {
  return value == kFlagAll || (value >= 0 && value <= 1);
}

struct AnalysisOptions {
  ScoreSource source = ScoreSource::kOutOfBag;  ///< kHeldOut is for --no-oob.
  DecisionOptions decision = {};
  bool unlabeled = false;
  std::uint64_t seed = 0;
  std::optional<ForestFacts> forest = {};  ///< Copied to the summary; explains noise and weights.
  std::optional<BoostFacts> boost = {};
  std::optional<AdditiveFacts> additive = {};
  FullScorer full_scores = {};  ///< Without it, a promise on out-of-bag scores can fail on ties.
  std::vector<std::string> doubts = {};  ///< For Promise::doubts.
  /// The share of the pairs of a positive and a negative row whose features are the same.
  double tied_pairs = 0;
  bool sketches = false;  ///< Whether to make Analysis::sketch.
  bool tuned = false;     ///< Whether a search chose the members' options.
  bool weighted = false;  ///< Whether rows that trained nothing came with weights.
  /// The model's, if it will keep that in place of the one that is fitted here.
  const Calibration* kept_calibration = nullptr;

  [[nodiscard]] bool only_boosters() const { return (boost || additive) && !forest; }
};

struct Analysis {
  Summary summary;
  Calibration calibration;
  std::optional<ScoreSketch> sketch = {};  ///< None unless both classes have scores.
};

/// Sets the threshold and fits the calibration. Throws DataError if too few rows got a score for
/// the decision rule.
Analysis analyse(const VoteMoments& votes, const RowFacts& rows, const AnalysisOptions& options,
                 Job& job);

/// The same for scores from 0 to 1 that come without votes.
Summary analyse_scores(std::span<const double> scores, const RowFacts& rows,
                       const AnalysisOptions& options, Job& job);

/// Gives the summary that came with the sketch another rule. Throws DataError as analyse() would.
void decide_again(const ScoreSketch& sketch, const Calibration& calibration,
                  const DecisionOptions& options, Summary& summary);

/// The summary when no row has a score: --no-oob without --holdout.
Summary analyse_unscored(const RowCensus& rows, const AnalysisOptions& options);

/// How a model flags rows. It holds nothing that was measured at its threshold.
struct DecisionRule {
  Rule kind = Rule::kThreshold;
  double threshold = 0.5;
  std::optional<Promise> promise = {};
  std::optional<Costs> costs = {};
  std::optional<double> prevalence = {};
  double confidence = 0.95;  ///< Of the intervals on new rows.
  std::optional<Review> review = {};
};

/// The rule that an analysis set.
DecisionRule rule_of(const Summary& summary);

/// What new rows are judged by.
struct Trained {
  const DecisionRule& rule;
  const Calibration& calibration;
  const Summary& summary;  ///< Only for the facts of the members, and whether rows were unlabeled.
};

/// New rows, which may lack a class. The result has no importances. `weighted` says that the new
/// rows came with weights.
Summary analyse_new_rows(const VoteMoments& votes, const RowFacts& rows, const Trained& trained,
                         bool weighted, Job& job);

// analyse() and analyse_new_rows() for rows that lie in many partitions (partitions.hpp), without
// groups. The threshold of a promise, and the counts at every threshold, are as exact as above. The
// areas and the calibration take the scores in one band to be tied.
Analysis analyse(PartitionedVotes votes, const RowCensus& rows, const AnalysisOptions& options,
                 Job& job);
Summary analyse_new_rows(PartitionedVotes votes, const RowCensus& rows, const Trained& trained,
                         bool weighted, Job& job);

}  // namespace rocwood
