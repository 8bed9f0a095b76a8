// Rows that a forest cannot tell apart have one score in use. Out of bag each has its own trees, so
// their scores scatter, and a threshold inside the scatter may get all such new rows wrong.
//
// To serve both limits, a *risk* here is a negative's score, or minus a positive's. A row is an
// error when its risk is above the *edge*.
#pragma once

#include <cstdint>
#include <functional>
#include <span>
#include <tuple>
#include <vector>

namespace rocwood {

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
