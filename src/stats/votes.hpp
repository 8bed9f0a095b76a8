// All that the statistics need of an ensemble's votes: moments per row and per member.
// Votes lie in [0, 1]. A member is whatever votes: a tree, a booster, or a column of a table.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <mutex>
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

// Sums of votes, per row and per member. They are whole numbers, so they come out the same in
// any order, and tallies of different rows or members add.

/// A vote of 1 in fixed point. The squares of limits::kTrees such votes fit 64 bits.
inline constexpr std::uint32_t kFullVote = 1 << 22;

/// The mean of `count` fixed-point votes, in [0, 1].
inline double mean_vote(std::uint64_t sum, std::uint64_t count) {
  return static_cast<double>(sum) / (static_cast<double>(count) * kFullVote);
}

/// One member's votes on one class.
struct VoteSums {
  std::uint64_t count = 0;
  std::uint64_t sum = 0;
  __uint128_t squares = 0;

  VoteSums& operator+=(const VoteSums& other);
};
using MemberSums = std::array<VoteSums, 2>;

std::vector<std::array<MemberMoments, 2>> member_moments(std::span<const MemberSums> members);

class Tally {
 public:
  /// The squares of so many votes fit 64 bits.
  static constexpr std::size_t kMostRowsAtOnce = 1 << 19;

  Tally() = default;
  Tally(std::size_t rows, std::size_t members);

  /// Adds one member's votes on `rows`, which count from `first` as `votes` and `labels` do, and
  /// number at most kMostRowsAtOnce. Threads may add to different rows at once. Returns the
  /// member's part.
  MemberSums add_to_rows(std::size_t first, std::span<const std::uint32_t> rows,
                         const std::uint32_t* votes, const std::uint8_t* labels);

  /// Adds so many votes of 0 to each row from `first` on. The members' parts must count them too.
  void add_zeros(std::size_t first, std::span<const std::uint32_t> counts);

  /// Adds such parts to the members from `first` on. Any thread may call it.
  void add_to_members(std::size_t first, std::span<const MemberSums> parts);

  /// Adds the votes of further members on the same rows.
  void append_members(const Tally& more);

  /// How many members voted on each row.
  [[nodiscard]] std::span<const std::uint32_t> counts() const { return counts_; }

  [[nodiscard]] const std::vector<MemberSums>& members() const { return members_; }
  [[nodiscard]] VoteSums row(std::size_t index) const {
    return {counts_[index], rows_[index].sum, rows_[index].squares};
  }

  [[nodiscard]] VoteMoments moments() const;

  /// Calls visit() with all that it holds, to send it to another process.
  template <class Visit>
  void with_fields(Visit& visit) {
    visit(rows_, counts_, members_);
  }

 private:
  struct RowSums {
    std::uint64_t sum = 0;
    std::uint64_t squares = 0;
  };
  std::vector<RowSums> rows_;
  std::vector<std::uint32_t> counts_;
  std::vector<MemberSums> members_;
  std::unique_ptr<std::mutex> members_mutex_ = std::make_unique<std::mutex>();
};

}  // namespace rocwood
