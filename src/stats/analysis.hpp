// From votes to a Summary. Training goes:
//
//   held_out = choose_held_out(rows, *decision.holdout, seed);   // only with --holdout
//   require_enough_rows(rows, decision);
//   ... grow the trees, tally their votes ...
//   analyse(votes, rows, options, job), or analyse_unscored(rows, options)
//
// The caller then fills in what only it knows: Summary::features, the two class labels, the
// importances, and its own notices. Every figure counts rows equally.
// The pieces are cheap to call alone: see roc.hpp and bounds.hpp.
#pragma once

#include <cstdint>
#include <optional>

#include "base/job.hpp"
#include "rocwood/options.hpp"
#include "rocwood/summary.hpp"
#include "stats/calibration.hpp"
#include "stats/rows.hpp"
#include "stats/votes.hpp"

namespace rocwood {

class PartitionedVotes;

/// Throws DataError if the rows are too few for --max-far or --max-miss, saying what they can
/// promise and how many it would take.
void require_enough_rows(const RowFacts& rows, const DecisionOptions& options);
void require_enough_rows(const RowCensus& rows, const DecisionOptions& options);

struct AnalysisOptions {
  ScoreSource source = ScoreSource::kOutOfBag;  ///< Or kHeldOut (--no-oob), or kVoteTable.
  DecisionOptions decision = {};
  bool unlabeled = false;
  std::uint64_t seed = 0;
  std::optional<ForestFacts> forest = {};  ///< Copied to the summary; explains noise and weights.
  std::optional<BoostFacts> boost = {};
  FullScorer full_scores = {};  ///< Without it, a promise on out-of-bag scores can fail on ties.

  [[nodiscard]] bool only_boosters() const { return boost && !forest; }
};

struct Analysis {
  Summary summary;
  Calibration calibration;
};

/// Sets the threshold and fits the calibration. Throws DataError if too few rows got a score for
/// the decision rule.
Analysis analyse(const VoteMoments& votes, const RowFacts& rows, const AnalysisOptions& options,
                 Job& job);

/// The summary when no row has a score: --no-oob without --holdout.
Summary analyse_unscored(const RowFacts& rows, const AnalysisOptions& options);

/// New rows, which may lack a class, at the decision that `trained` records. The result has the
/// members of `trained`, and no importances. `weighted` says that the new rows came with weights.
Summary analyse_new_rows(const VoteMoments& votes, const RowFacts& rows, const Summary& trained,
                         const Calibration& calibration, bool weighted, Job& job);

// The same three for rows that lie in many parts (partitions.hpp), without groups. The threshold of
// a promise, and the counts at every threshold, are as exact as above. The areas and the
// calibration take the scores in one band to be tied.
Analysis analyse(PartitionedVotes votes, const RowCensus& rows, const AnalysisOptions& options,
                 Job& job);
Summary analyse_unscored(const RowCensus& rows, const AnalysisOptions& options);
Summary analyse_new_rows(PartitionedVotes votes, const RowCensus& rows, const Summary& trained,
                         const Calibration& calibration, bool weighted, Job& job);

}  // namespace rocwood
