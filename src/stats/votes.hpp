// All that the statistics need of an ensemble's votes: moments per row and per member.
// Votes lie in [0, 1]. A member is whatever votes: a tree, or a column of a vote table.
#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace rocwood {

/// Labels are 0 and 1. A row labelled kLeftOut, such as one of no weight, counts in no figure.
inline constexpr std::uint8_t kLeftOut = 2;

/// One member's votes on the rows of one class. The variance is the population's.
struct MemberMoments {
  std::uint64_t rows = 0;
  double mean = 0;
  double variance = 0;
};

struct VoteMoments {
  std::vector<double> scores;         ///< Per row: the mean vote, or NaN when it has none.
  std::vector<double> variances;      ///< Per row: the population variance of its votes.
  std::vector<std::uint32_t> counts;  ///< Per row: how many members voted.
  std::vector<std::array<MemberMoments, 2>> members;  ///< Per member, by label.
};

/// Scores the given training rows as new rows would be scored: by every member, in bag or not.
using FullScorer = std::function<std::vector<double>(std::span<const std::uint32_t> rows)>;

}  // namespace rocwood
