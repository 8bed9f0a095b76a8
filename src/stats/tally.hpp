// Sums of votes, per row and per member. They are whole numbers, so they come out the same in
// any order, and tallies of different rows or members add.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <span>
#include <vector>

#include "stats/votes.hpp"

namespace rocwood {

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
