// Rows that a forest cannot tell apart have one score in use. Out of bag each has its own trees, so
// their scores scatter, and a threshold inside the scatter may get all such new rows wrong.
//
// To serve both limits, a *risk* here is a negative's score, or minus a positive's. A row is an
// error when its risk is above the *edge*.
#pragma once

#include <cstdint>
#include <span>
#include <tuple>

namespace rocwood {

struct RowRisk {
  double in_use = 0;  ///< From the whole forest.
  double out_of_bag = 0;

  bool operator<(const RowRisk& other) const {
    return std::tie(in_use, out_of_bag) < std::tie(other.in_use, other.out_of_bag);
  }
};

struct ClearedEdge {
  double edge = 0;
  std::uint64_t scattered = 0;  ///< Rows of a tie that still lie across it, if enough to matter.
};

/// Raises an edge that allows `errors` out of bag until it is clear of ties. `riskiest` holds the
/// rows near and above it, sorted.
ClearedEdge clear_of_ties(double edge, std::span<const RowRisk> riskiest, std::uint64_t errors);

}  // namespace rocwood
