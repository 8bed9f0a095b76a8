// Scores of rows that lie in many partitions, counted in a form that adds across the partitions.
//
// A *band* is a narrow range of scores. Its rows all count as having the highest score that any of
// them has, so the counts above that score are exact. Answers grow with the bands, not the rows,
// and are the same however the rows are divided and in whatever order they are added.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "stats/ranked.hpp"
#include "stats/ties.hpp"

namespace rocwood {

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

}  // namespace rocwood
