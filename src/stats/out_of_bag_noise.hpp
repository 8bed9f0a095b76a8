// The two ways in which out-of-bag scores differ from those in use, which a promise must allow for.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <span>
#include <tuple>
#include <vector>

#include "stats/votes.hpp"

namespace rocwood {

// An out-of-bag score is the mean of fewer votes than a new row's, so it is coarser. A row that one
// tree in a hundred would flag mostly gets no vote from its 37, and a threshold read from such
// scores is too low. This measures the coarseness, and makes up for it.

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

// Rows that a forest cannot tell apart have one score in use. Out of bag each has its own trees, so
// their scores scatter, and a threshold inside the scatter may get all such new rows wrong.
//
// To serve both limits, a *risk* here is a negative's score, or minus a positive's. A row is an
// error when its risk is above the *edge*.

inline double risk_of(double score, int label) { return label == 0 ? score : -score; }

struct RowRisk {
  double in_use = 0;  ///< From the whole forest.
  double out_of_bag = 0;

  bool operator<(const RowRisk& other) const {
    return std::tie(in_use, out_of_bag) < std::tie(other.in_use, other.out_of_bag);
  }
};

/// The rows with one risk in use, as seen from some edge.
struct Tie {
  double in_use = 0;
  double least_out_of_bag = 0;
  double most_out_of_bag = 0;
  std::uint32_t rows = 0;
  std::uint32_t across = 0;  ///< Those that lie on the edge's other side out of bag.

  /// Takes in the other's rows, and keeps its own risk in use.
  Tie& operator+=(const Tie& other);
};

inline Tie tie_of_one(const RowRisk& row, double edge) {
  const bool across = (row.out_of_bag > edge) != (row.in_use > edge);
  return {row.in_use, row.out_of_bag, row.out_of_bag, 1, across ? 1U : 0U};
}

std::vector<Tie> list_ties(std::span<const RowRisk> sorted, double edge);

/// Gives the ties among the rows near and above an edge, by rising risk in use. It may add
/// neighbours on one side of the edge into the lowest of them, unless the sum is one that
/// risks_that_matter() would name.
using TieLister = std::function<std::vector<Tie>(double edge)>;
std::vector<double> risks_that_matter(std::span<const Tie> ties, std::uint64_t errors);

struct ClearedEdge {
  double edge = 0;
  std::uint64_t scattered = 0;  ///< Rows of a tie that still lie across it, if enough to matter.
};

/// Raises an edge that allows `errors` out of bag until it is clear of ties.
ClearedEdge clear_of_ties(double edge, const TieLister& ties_at, std::uint64_t errors);

}  // namespace rocwood
