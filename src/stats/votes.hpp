// All that the statistics need of an ensemble's votes: moments per row and per member.
// Votes lie in [0, 1]. A member is whatever votes: a tree, a booster, or a column of a table.
#pragma once

#include <array>
#include <cstddef>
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
  double weight = 1;  ///< How many votes each of its votes counts for.
};

struct VoteMoments {
  std::vector<double> scores;         ///< Per row: the mean vote, or NaN when it has none.
  std::vector<double> variances;      ///< Per row: the population variance of its votes.
  std::vector<std::uint32_t> counts;  ///< Per row: how many members voted.
  std::vector<std::array<MemberMoments, 2>> members;  ///< Per member, by label.
};

/// How many members voted on no row.
std::size_t silent_members(const VoteMoments& votes);

/// The votes of some of an ensemble's members, each of which counts for `member_weight`.
struct VotingPart {
  const VoteMoments* votes;
  std::uint64_t member_weight = 1;
};

/// The whole ensemble's votes. A row has a score only if every part gave it one.
VoteMoments pool_votes(std::span<const VotingPart> parts);

/// Scores the given training rows as new rows would be scored: by every member, in bag or not.
using FullScorer = std::function<std::vector<double>(std::span<const std::uint32_t> rows)>;

}  // namespace rocwood
