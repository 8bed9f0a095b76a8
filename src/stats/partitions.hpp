// The votes on rows that lie in many partitions. Nothing with an entry for each row leaves its
// partition.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "rocwood/summary.hpp"
#include "stats/bands.hpp"
#include "stats/bounds.hpp"
#include "stats/scored_rows.hpp"
#include "stats/tally.hpp"
#include "stats/vote_step.hpp"

namespace rocwood {

/// Counts of rows in RocStep and ScoreBand have 32 bits.
inline constexpr std::uint64_t kMostPartitionedRows = 4'000'000'000;

/// Over the scored rows of one class, in fixed point so that they add in any order.
struct ScoreSums {
  std::uint64_t rows = 0;
  std::uint64_t rows_with_noise = 0;
  __uint128_t scores = 0;
  __uint128_t squares = 0;
  __uint128_t noise = 0;
};

/// All that the statistics need of some partitions, but for the order of their scores.
struct PartitionSums {
  std::array<ScoreSums, 2> classes = {};
  std::vector<MemberSums> members = {};
  std::vector<LikelyPositive> highest_negatives = {};
  VoteSteps steps = {};

  PartitionSums& operator+=(const PartitionSums& other);
};

struct ScoredPartition {
  PartitionScores scores;
  PartitionSums sums;
};

/// `first_row` is the partition's place among all rows. It leaves the risks to the caller.
ScoredPartition summarise_partition(const Tally& tally, const RowFacts& rows,
                                    std::uint64_t first_row);

/// Puts a question to every partition, and adds up the answers.
using AskPartitions = std::function<BandAnswer(const BandQuestion&)>;

/// The figures of all partitions. Each call that gives rows or ties asks them once or twice.
class PartitionedVotes {
 public:
  PartitionedVotes(PartitionSums sums, AskPartitions ask);

  /// The scored rows, or the held-out ones, with these bands.
  [[nodiscard]] ScoredRows rows(bool held_out) const;
  Bands& bands() { return bands_; }

  /// As a TieLister lists them, for the rows whose risk out of bag is above `least_risk`.
  [[nodiscard]] std::vector<Tie> ties(double least_risk, double edge, std::uint64_t errors) const;

  /// From the sums, so the bands do not blur them. `sorted` is of the scored rows.
  [[nodiscard]] Diagnostics diagnostics(const RankedScores& sorted) const;
  [[nodiscard]] const PartitionSums& sums() const { return sums_; }

 private:
  PartitionSums sums_;
  AskPartitions ask_;
  Bands bands_;
};

}  // namespace rocwood
