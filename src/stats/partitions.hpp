// The votes on rows that lie in many partitions. Nothing with an entry for each row leaves its
// partition.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <vector>

#include "rocwood/summary.hpp"
#include "stats/bounds.hpp"
#include "stats/out_of_bag_noise.hpp"
#include "stats/roc.hpp"
#include "stats/scored_rows.hpp"
#include "stats/votes.hpp"

namespace rocwood {

// Scores of rows that lie in many partitions, counted in a form that adds across the partitions.
//
// A *band* is a narrow range of scores. Its rows all count as having the highest score that any of
// them has, so the counts above that score are exact. Answers grow with the bands, not the rows,
// and are the same however the rows are divided and in whatever order they are added.

/// Two shares of at most 512 votes of 0 or 1 never fall into one band.
inline constexpr double kBandsPerUnit = 1 << 18;

/// Bands of equal width, some of them cut in two or opened.
struct Bands {
  std::vector<double> cuts = {};    ///< Ascending. No band has values on both sides of one.
  std::vector<double> opened = {};  ///< Ascending tops of bands in which each value stands alone.

  /// Afterwards, counts above this value are exact. It closes all bands.
  void cut_at(double value);
  /// Tells apart all values in this value's band. Votes are whole numbers, so they are not many.
  void open(double value);

  /// The highest value that can share a band with this one.
  [[nodiscard]] double top(double value) const;
};

struct ScoreBand {
  double score = 0;
  std::array<std::uint32_t, 2> rows = {};  ///< By label.
};

/// What stays where one partition's rows lie.
struct PartitionScores {
  SortedScores scored;
  SortedScores held_out;
  std::vector<RowRisk> risks;  ///< Sorted. Of the class that a promise out of bag is about.
};

struct BandQuestion {
  enum Kind { kScored, kHeldOut, kTies };
  Kind kind = kScored;
  Bands bands = {};
  double least_risk = 0;  ///< Ties count only the rows whose risk out of bag is above this.
  double edge = 0;        ///< The one that ties may lie across.
};

/// Ascending, without empty bands. Only the list that was asked for is filled.
struct BandAnswer {
  std::vector<ScoreBand> scores;
  std::vector<Tie> ties;  ///< Each has the lowest risk in use of its band.
};

BandAnswer answer(const BandQuestion& question, const PartitionScores& partition);

/// The answer for the rows of two partitions together.
BandAnswer add_answers(const BandQuestion& question, const BandAnswer& a, const BandAnswer& b);

/// Counts of rows in a ScoreBand have 32 bits.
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
