// Votes that are tallied where the partitions lie, and the model or the summary that follows.
#pragma once

#include <span>

#include "distributed/batches.hpp"
#include "rocwood/model.hpp"
#include "stats/partitions.hpp"

namespace rocwood::distributed {

struct VoteTotals {
  PartitionSums sums;
  Surprises surprises;  ///< Of new rows.

  VoteTotals& operator+=(const VoteTotals& other);
};

struct TalliedPartition {
  PartitionScores scores;
  VoteTotals totals;
};

/// Whether any training row gets a score.
bool scores_rows(const RowPlan& plan);

/// Each tree's votes on the rows that it did not draw. `draws` are of all batches, in order.
TalliedPartition tally_partition(const CodedPartition& partition, const RowPlan& plan,
                                 const Coding& coding, const TreeRange& forest,
                                 const std::vector<const BatchDraws*>& draws, Job& job);

/// Unless scores_rows(), it uses neither `totals` nor `ask`.
Model finish_partitioned(const RowPlan& plan, const Coding& coding, TreeRange forest,
                         const VoteTotals& totals, const AskPartitions& ask, Job& job);

/// These two are evaluate() for a model that has only trees.
TalliedPartition tally_new_partition(const Model& model, const Table& table,
                                     const LabelledRows& rows, Job& job);
Summary evaluate_partitioned(const Model& model, const RowPlan& plan, const VoteTotals& totals,
                             const AskPartitions& ask, Job& job);

}  // namespace rocwood::distributed
