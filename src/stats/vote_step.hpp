// An out-of-bag score is the mean of fewer votes than a new row's, so it is coarser. A row that one
// tree in a hundred would flag mostly gets no vote from its 37, and a threshold read from such
// scores is too low. This measures the coarseness, and makes up for it.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>

#include "stats/votes.hpp"

namespace rocwood {

/// A row's *step* is 1 / (m + 1) if it has m votes of 0 or 1, and less if they are softer. A row
/// that all members voted on has a step of 0, and one that scores 0 or 1 shows none.
class VoteSteps {
 public:
  VoteSteps() = default;
  VoteSteps(const VoteMoments& votes, std::span<const std::uint8_t> labels, std::size_t members);

  /// The sums are whole numbers, so they add in any order.
  VoteSteps& operator+=(const VoteSteps& other);

  /// The mean step of the class's rows or, if none shows one, of the other's.
  [[nodiscard]] double mean(int label) const;

 private:
  std::array<std::uint64_t, 2> rows_ = {};
  std::array<std::uint64_t, 2> sums_ = {};
};

/// Raises an edge (ties.hpp) on out-of-bag risks to the one that it stands for in use.
double past_coarse_votes(double edge, int label, double step);

}  // namespace rocwood
