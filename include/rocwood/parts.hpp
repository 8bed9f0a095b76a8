// What a model is made of, for programs that export or examine it.
//
// A member's *output* for a row is its offset plus the values of the leaves that the row reaches. A
// part's link turns the mean of its members' outputs into a vote from 0 to 1, which each of them
// casts. The score is the weighted mean of all members' votes.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "rocwood/export.hpp"

namespace ROCWOOD_API rocwood {

/// Votes and logits are multiples of these, so that their sums are exact.
inline constexpr double kVoteUnit = 0x1p-22;
inline constexpr double kLogitUnit = 0x1p-16;
inline constexpr double kLargestLogit = 16;

enum class Link {
  kIdentity,  ///< Outputs are votes, as in a forest.
  /// Outputs are logits, as of boosters, and are kept within kLargestLogit of 0. With x their mean,
  /// rounded down to a logit's unit, the vote is 1 / (1 + e^-x), rounded to a vote's.
  kLogistic,
};

struct PartView {
  Link link = Link::kIdentity;
  std::uint64_t member_weight = 1;  ///< How many votes each member's counts for.
  std::size_t members = 0;
};

struct NodeView {
  std::size_t left = 0;  ///< The places of its children, which come after it. 0 at a leaf.
  std::size_t right = 0;
  std::size_t feature = 0;     ///< Its place in the schema.
  double cut = 0;              ///< A number goes right if it is above this.
  bool missing_right = false;  ///< Whether a missing number does.
  /// The levels of a category that go right, by their places. Missing and unseen ones go left.
  std::vector<std::uint32_t> right_levels = {};
  double value = 0;  ///< Of a leaf.
  /// How many training rows reach it, as its tree's sample shows. 0 in a model of format 1.
  std::uint64_t cover = 0;
};

struct MemberView {
  double offset = 0;
  std::vector<std::vector<NodeView>> trees = {};  ///< The root of each comes first.
};

/// The calibration is the line through such points, and is level beyond the first and the last.
struct CalibrationPoint {
  double score = 0;
  double probability = 0;
};

}  // namespace rocwood
